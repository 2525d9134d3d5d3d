"""Show how often each record was shown, what it stopped, and what the context cost."""

from typing import Annotated

import typer

from pathrule.activity.reading import read_moment
from pathrule.activity.stats import RecordStats, Stats, activity_stats
from pathrule.cli import output
from pathrule.workspace import Workspace

_COLUMNS = (
    "shown",
    "named",
    "characters",
    "denials",
    "asks",
    "warnings",
    "holds",
    "reports",
    "helped",
    "wrong",
)
_ROWS_SHOWN = 30


def command(
    since: Annotated[
        str, typer.Option(metavar="TIME", help="Only since 2h, 7d, 2026-03-01 or the like.")
    ] = "",
    everything: Annotated[bool, typer.Option("--all", help="List every record, unused ones too.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Show how often each record was shown, what it stopped, and what the context cost.

    The cost is compared with that of one file holding all records, read once by each session or subagent.
    """
    stats = activity_stats(Workspace.find(), read_moment(since) if since else None)
    if as_json:
        output.print_json(stats)
    elif stats.first_at is None:
        output.say("Nothing is logged in that time." if since else "Nothing is logged yet.")
    else:
        _print_records(stats.records, everything)
        output.say(f"Since {stats.first_at.astimezone():%Y-%m-%d %H:%M}:")
        _print_costs(stats)


def _print_records(records: list[RecordStats], everything: bool) -> None:
    used = [each for each in records if any(getattr(each, column) for column in _COLUMNS)]
    listed = records if everything else used[:_ROWS_SHOWN]
    if not listed:
        return
    columns = [name for name in _COLUMNS if name == "shown" or any(getattr(each, name) for each in listed)]
    rows = [(each.id, *(f"{getattr(each, name):,}" for name in columns)) for each in listed]
    output.print_table(("ID", *map(str.upper, columns)), rows)
    if len(listed) < len(records):
        unused = len(records) - len(used)
        output.say(f"{len(records) - len(listed):,} more, {unused:,} of them never shown: add --all")
    output.say()


def _print_costs(stats: Stats) -> None:
    totals = stats.totals
    costs = {
        f"pushed by hooks, to {output.counted(totals.contexts, 'context')}": totals.pushed,
        "fetched over MCP": totals.fetched,
        f"if every context had got all records ({stats.one_file:,} characters)": stats.one_file_cost,
    }
    width = len(f"{max(costs.values()):,}")
    for label, characters in costs.items():
        output.say(f"  {characters:{width},} characters {label}")
