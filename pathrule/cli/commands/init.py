"""Set pathrule up in this repository."""

from pathlib import Path

from pathrule.cli import output
from pathrule.cli.options import DryRun
from pathrule.cli.setup import ClientOption, FollowLinksFlag, UserFlag, print_report
from pathrule.setup import installing


def command(
    clients: ClientOption = None,
    user: UserFlag = False,
    dry_run: DryRun = False,
    follow_links: FollowLinksFlag = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Set pathrule up in this repository, for the clients in use.

    Adds the hooks and the MCP server to each client's settings and touches nothing else in them.
    Run it once in every clone. A second run changes nothing. It works from any subfolder and outside git.
    """
    report = installing.init(Path.cwd(), clients or (), user=user, dry_run=dry_run, follow_links=follow_links)
    if as_json:
        output.print_json(report)
        return
    state = "Set up" if report.changes else "Nothing to change: already set up"
    print_report(
        report, f"{state} for {', '.join(report.clients)} {'as this user' if user else 'in ' + report.root}"
    )
