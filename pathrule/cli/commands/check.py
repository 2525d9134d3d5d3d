"""Check a diff, or one command, against the rules."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pathrule.base.checkout import missing_records
from pathrule.base.errors import UserError
from pathrule.cli import findings, output
from pathrule.gates.diff.checking import check_diff
from pathrule.gates.diff.waivers import log_use, with_waivers
from pathrule.trial import check_action
from pathrule.workspace import Workspace


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"


def command(
    staged: Annotated[
        bool, typer.Option("--staged", help="Check what is staged. An unstaged edit cannot weaken a rule.")
    ] = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Check all since the merge base with REF, not since HEAD."),
    ] = None,
    shell_command: Annotated[
        str | None, typer.Option("--command", metavar="TEXT", help="Check this command, without running it.")
    ] = None,
    waive: Annotated[
        list[str] | None,
        typer.Option(metavar="ID[@PATH]", help="Let this rule be broken, or only there. Repeatable."),
    ] = None,
    message_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Check this commit message too, and read its waivers."),
    ] = None,
    style: Annotated[Format, typer.Option("--format", help="How to print the findings.")] = Format.text,
    as_json: output.JsonFlag = False,
) -> None:
    """Check a diff, or one command, against the rules. Exits 1 if a strict or ask rule is broken.

    Without options, it checks all that is not committed yet.
    """
    workspace = Workspace.find()
    if (missing := missing_records(workspace.root)) and missing.lacks_rules:
        raise UserError(str(missing))
    if shell_command is None:
        message = message_file.read_text("utf-8-sig", "replace") if message_file else None
        result = check_diff(workspace, base=base, staged=staged, waive=waive or (), message=message)
        log_use(workspace, result)
    elif not shell_command:
        raise UserError("--command is empty; give the command line in quotes")
    elif staged or base or message_file:
        raise UserError("--command checks one command and no diff, so leave out the options for a diff")
    else:
        tried = check_action(workspace, command=shell_command)
        tried.notices += [f"an agent is held once, to read rule {each.rule}." for each in tried.holds]
        result = with_waivers(tried, workspace.cache(), waive or ())
    if as_json or style is Format.json:
        output.print_json(result)
    elif style is Format.text:
        output.notify(result.notices)
        output.say(findings.as_text(result))
    else:
        output.say(findings.as_sarif(result) if style is Format.sarif else findings.as_github(result))
    if not result.passed:
        raise typer.Exit(output.FINDINGS)
