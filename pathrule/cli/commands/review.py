"""Find records that have gone stale, and settle each finding."""

from functools import partial
from typing import Annotated, get_args

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.review import Action, Kind, Review, review, settle, with_shell_rights
from pathrule.workspace import Workspace

_SHOWN = 50


def command(
    kind: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help=f"Only these: {', '.join(get_args(Kind))}. Repeatable."),
    ] = None,
    dismissed: Annotated[bool, typer.Option("--dismissed", help="List the dismissed findings.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit", "-n", min=0, metavar="N", help=f"List at most N. Default: {_SHOWN}; in JSON, all."
        ),
    ] = None,
    apply: Annotated[
        str | None, typer.Option(metavar="FINDING", help="Make the fix that the finding proposes.")
    ] = None,
    keep: Annotated[
        str | None, typer.Option(metavar="ID", help="With --apply: which of two records stays.")
    ] = None,
    verify: Annotated[
        str | None,
        typer.Option(
            metavar="FINDING",
            help="Confirm that the record is right. An expired one gets its last term again, or 90 days.",
        ),
    ] = None,
    dismiss: Annotated[
        str | None, typer.Option(metavar="FINDING", help="Hide the finding until its evidence changes.")
    ] = None,
    reopen: Annotated[str | None, typer.Option(metavar="FINDING", help="Undo a dismissal.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Find records that have gone stale, and settle each finding. Exits 1 if one needs mending."""
    given: dict[Action, str | None] = {"apply": apply, "verify": verify, "dismiss": dismiss, "reopen": reopen}
    asked = [(finding, action) for action, finding in given.items() if finding is not None]
    if len(asked) > 1:
        raise UserError("give only one of --apply, --verify, --dismiss and --reopen")
    if keep is not None and apply is None:
        raise UserError("--keep goes with --apply")
    if asked:
        settled = settle(with_shell_rights(Workspace.find()), *asked[0], keep=keep)
        output.report(settled, as_json, lambda each: output.say(each.message))
        return
    limit = _SHOWN if limit is None and not as_json else limit
    result = review(Workspace.find(), kinds=kind or (), dismissed=dismissed, limit=limit)
    output.report(result, as_json, partial(_print, dismissed=dismissed))
    if result.failing:
        raise typer.Exit(output.FINDINGS)


def _print(result: Review, dismissed: bool) -> None:
    for finding in result.findings:
        output.say(finding.id)
        for record in finding.records:
            output.say(f"  {record.type} {record.id}: {record.title}")
        output.say(f"  {finding.evidence}")
        output.say(f"  {'--apply' if 'apply' in finding.actions else 'By hand'}: {finding.fix}")
        if "apply" in finding.actions and len(finding.records) > 1:
            output.say(f"  With --keep {finding.records[1].id}, that one stays instead.")
        output.say("")
    output.notify(result.notices)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in result.counts.items())
    aside = f" {result.dismissed:,} dismissed; see --dismissed." if result.dismissed and not dismissed else ""
    output.say(f"{'Dismissed' if dismissed else 'Findings'}: {counts or 'none'}.{aside}")
    if result.total > len(result.findings):
        output.say(f"The first {len(result.findings)} are shown; use --kind or --limit for the rest.")
    if result.findings:
        how = "--reopen" if dismissed else "--apply, --verify or --dismiss"
        output.say(f"Give {how} the id of a finding, such as {result.findings[0].id}.")
