"""The options and the report that `init`, `uninstall` and `connect` share."""

from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.clients import backups
from pathrule.clients.registry import client_names
from pathrule.setup.installing import SetupReport

ClientOption = Annotated[
    list[str] | None,
    typer.Option(
        "--client", metavar="NAME", help=f"Only this client: {', '.join(client_names())}. Repeatable."
    ),
]
UserFlag = Annotated[
    bool, typer.Option("--user", help="Change the clients' user-level files, and not the repository's.")
]
FollowLinksFlag = Annotated[
    bool,
    typer.Option("--follow-links", help="Write through committed links that lead out of the repository."),
]


def print_report(report: SetupReport, headline: str) -> None:
    if report.dry_run:
        output.say(
            "".join(change.diff for change in report.changes).removesuffix("\n") or "Nothing to change."
        )
    else:
        output.say(headline)
        for change in report.changes:
            output.say(f"  {change.action} {change.path}")
        if any(change.backup for change in report.changes):
            output.say(f"The earlier versions are in {backups.folder()}")
    output.notify(report.notices)
    if report.next_steps and not report.dry_run:
        output.say("\nNext:")
        for number, step in enumerate(report.next_steps, 1):
            output.say(f"  {number}. {step}")
