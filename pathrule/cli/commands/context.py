"""Show what applies at a path or to a prompt, and why."""

from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli.record_output import kind_of
from pathrule.operations.context import ApplyingRecord, explain_context
from pathrule.workspace import Workspace


def command(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="Files or folders. They need not exist.")
    ] = None,
    prompt: Annotated[str, typer.Option(metavar="TEXT", help="Also show what this prompt would bring.")] = "",
    full: Annotated[bool, typer.Option("--full", help="Print each record's body too.")] = False,
    at: Annotated[
        str | None, typer.Option(metavar="REVISION|DATE", help="Use the team's records as they were then.")
    ] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Show what applies at a path or to a prompt, and why. With neither: what a session starts with."""
    context = explain_context(Workspace.find(), paths or [], prompt, at=at)
    if as_json:
        output.print_json(context)
        return
    if context.as_of:
        output.say(f"The team's records as of {context.as_of}: {context.as_of.subject}\n")
    if not context.records:
        output.say("No record applies.")
    elif full:
        for record in context.records:
            heading = f"{record.id}: {record.title} ({kind_of(record)}; {_why(record)})"
            output.say(f"{heading}\n{record.body}".rstrip() + "\n")
    else:
        rows = [(each.id, kind_of(each), each.title, _why(each)) for each in context.records]
        output.print_table(("ID", "TYPE", "TITLE", "WHY"), rows)
        output.say()
    if context.records:
        output.say(f"A hook's first answer would hold {context.characters:,} characters.")
    if context.near_misses:
        output.say("\nLeft out:")
        output.print_table(
            ("ID", "TITLE", "WHY"), [(each.id, each.title, each.why) for each in context.near_misses]
        )
    output.notify(context.notices)


def _why(record: ApplyingRecord) -> str:
    why = record.why if record.form == "full" else f"title only: {record.why}"
    return f"{why}; last changed in {record.last_change}" if record.last_change else why
