"""Lift a rule for a while, or list or end such waivers."""

from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.operations.exceptions import TimedWaivers, end_waivers, list_waivers, waive
from pathrule.workspace import Workspace


def command(
    rule: Annotated[str, typer.Argument(metavar="ID", help="The rule. Without it, list the waivers.")] = "",
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="Only these files, folders or quoted patterns.")
    ] = None,
    span: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="How long: 30m, 2h or up to 30d. Default: 1h.")
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why, for the log.")] = "",
    end: Annotated[bool, typer.Option("--end", help="End the rule's waivers or, without ID, all.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Lift a rule for a while, on this machine and work tree, or list or end such waivers.

    `pathrule check --base`, which CI runs, ignores them.
    """
    workspace = Workspace.find()
    # The hook takes such a word for a flag, and `--end` or `--help` would spare an agent the question.
    if dashed := [word for word in (rule, reason, *(paths or ())) if word.startswith("-")]:
        raise UserError(
            f"'{dashed[0]}' looks like a flag; write a path as ./{dashed[0]}, or reword the reason"
        )
    if (span is not None or reason) and (end or not rule):
        raise UserError("--for and --reason go with the id of a rule, and without --end")
    if end:
        result = end_waivers(workspace, rule, paths or ())
    elif rule:
        result = waive(workspace, rule, paths or (), "1h" if span is None else span, reason)
    else:
        result = list_waivers(workspace)
    output.report(result, as_json, _print)


def _print(result: TimedWaivers) -> None:
    output.notify(result.notices)
    if result.ended:
        output.say(f"Ended {output.counted(len(result.ended), 'waiver')}.")
    for waiver in result.waivers:
        output.say(str(waiver))
    output.say("`pathrule waive --end ID` ends one early." if result.waivers else "No rule is waived.")
