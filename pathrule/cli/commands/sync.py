"""Write the records into clients' own rule files."""

from functools import partial
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.cli.options import DryRun
from pathrule.clients.companions.generated import COMPANIONS
from pathrule.operations import companions
from pathrule.workspace import Workspace

_FILES_LISTED = 40


def command(
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Switch a companion on: {', '.join(COMPANIONS)}. Repeatable."),
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Switch a companion off, and remove its files.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and exit 1 if a file is out of date.")
    ] = False,
    dry_run: DryRun = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Write the team's stable records into clients' own rule files, which need no hook.

    Each client's set of files is a companion. Windsurf's is on when that client is set up.
    The choice of others is kept in .pathrule/config.toml.
    """
    if check and (add or remove):
        raise UserError("--check goes by the config; to preview --add or --remove, use --dry-run")
    report = companions.sync(Workspace.find(), add or (), remove or (), dry_run=check or dry_run)
    output.report(report, as_json, partial(_print, as_diff=dry_run))
    if check and report.changes:
        raise typer.Exit(output.FINDINGS)


def _print(report: companions.SyncReport, *, as_diff: bool) -> None:
    names = ", ".join(report.companions)
    if not report.changes:
        output.say(f"Up to date: {names}." if names else "No companion is on; see `pathrule sync --help`.")
    elif as_diff:
        output.say("".join(change.diff for change in report.changes).removesuffix("\n"))
    else:
        output.say(
            "Out of date; run `pathrule sync`:" if report.dry_run else f"Companions on: {names or 'none'}."
        )
        for change in report.changes[:_FILES_LISTED]:
            output.say(f"  {'to be ' if report.dry_run else ''}{change.action} {change.path}")
        if len(report.changes) > _FILES_LISTED:
            output.say(f"  and {len(report.changes) - _FILES_LISTED:,} more")
    output.notify(report.notices)
