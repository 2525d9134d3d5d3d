"""Import CLAUDE.md, other tools' rules and skills, or another memory store."""

from collections import Counter
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli.options import DryRun
from pathrule.enforcing.after_import import suggest_checks
from pathrule.importing.report import ImportReport
from pathrule.importing.run import import_records
from pathrule.workspace import Workspace


def command(
    path: Annotated[
        str | None, typer.Argument(metavar="PATH", help="A memory store, an export, or instruction files.")
    ] = None,
    dry_run: DryRun = False,
    move: Annotated[
        bool,
        typer.Option(
            "--move",
            help="Remove the sources that are as in HEAD and wholly imported. Those that stay, "
            "such as personal files or ones that another file names, are listed with the reason.",
        ),
    ] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Import instruction files or another memory store as records.

    Without PATH, it finds CLAUDE.md, AGENTS.md and GEMINI.md, and the rules and skills of Claude Code,
    Cursor, Windsurf, Devin, Copilot, Cline and Kiro. Each keeps the scope that its own tool gave it.
    Run it again when they change: records follow their source, unless they were edited too.
    """
    workspace = Workspace.find()
    report = import_records(workspace, path, dry_run=dry_run, move=move)
    suggest_checks(workspace, report)
    if as_json:
        output.print_json(report)
        return
    _print_records(report)
    _print_list(
        "Skipped, or read by a guess:",
        [
            f"{each.kind} {each.file}{f':{each.line}' if each.line else ''}: {each.reason}"
            for each in report.notes
        ],
    )
    _print_list(
        "Suggested, as drafts that do nothing until `pathrule edit ID --status stable`:",
        [f"{each.id}: {each.reason}" for each in report.suggestions],
    )
    _print_list("Hints:", report.hints)
    _print_list("Would remove:" if dry_run else "Removed; git can bring them back:", report.removed_files)
    _print_list("Not removed:", [f"{each.file}: {each.reason}" for each in report.kept_files])
    if report.records:
        output.say(
            f"Enforced rules: {report.enforced_rules:,}. `pathrule enforce` turns written rules into checks."
        )
    output.say(_summary(report))


def _print_records(report: ImportReport) -> None:
    created = [record for record in report.records if record.outcome == "created"]
    if created:
        rows = [
            (
                record.id,
                record.type if record.layer == "team" else f"{record.layer} {record.type}",
                output.some(record.paths) or "(no path)",
                output.some(record.sources),
            )
            for record in created
        ]
        output.print_table(("NEW RECORD", "TYPE", "PATHS", "FROM"), rows)
        output.say()
    others = [record for record in report.records if record.outcome not in ("created", "unchanged")]
    _print_list(
        "Imported earlier:",
        [
            f"{each.outcome} {each.id} ({output.some(each.sources) or each.layer}): {each.reason}"
            for each in others
        ],
    )


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        output.say("\n  ".join([heading, *(" ".join(line.split()) for line in lines)]) + "\n")


def _summary(report: ImportReport) -> str:
    if not report.records:
        return "Nothing was imported." if report.notes else "Found nothing to import."
    counts = Counter(record.outcome for record in report.records)
    parts = (f"{n} {'in conflict' if outcome == 'conflict' else outcome}" for outcome, n in counts.items())
    caveat = " This was a dry run: nothing was written." if report.dry_run else ""
    return f"Records: {', '.join(parts)}.{caveat}"
