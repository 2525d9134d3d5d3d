"""Take pathrule out of the clients' settings. The records stay."""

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
    """Take pathrule out of the clients' settings, and remove the files of `pathrule sync`. The records stay.

    A file that nobody has changed since `init` gets its earlier bytes back.
    """
    report = installing.uninstall(
        Path.cwd(), clients or (), user=user, dry_run=dry_run, follow_links=follow_links
    )
    if as_json:
        output.print_json(report)
    elif report.changes:
        print_report(report, "Took pathrule out of the clients' settings. The records stay.")
    else:
        named = f" for {', '.join(clients)}" if clients else ""
        print_report(
            report, f"Nothing to change: pathrule is not set up{named} {'as this user' if user else 'here'}."
        )
