"""Write out every record, for a backup or another tool."""

import sys
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.importing import export
from pathrule.workspace import Workspace


def command(
    form: Annotated[
        export.Format,
        typer.Option(
            "--format",
            help="JSON Lines, an Open Knowledge Format bundle, or the reference MCP memory server's file.",
        ),
    ] = "jsonl",
    target: Annotated[
        str, typer.Option("--output", "-o", metavar="PATH", help="A file, or for okf a folder; - is stdout.")
    ] = "-",
    personal: Annotated[
        bool,
        typer.Option(
            "--personal", help="Add your personal and global records. Only you can read a new output."
        ),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite an existing output. In a bundle, others' files stay.")
    ] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Write out every record with its body and supporting files. `pathrule import PATH` reads them back."""
    if as_json and target == "-":
        raise UserError(
            "--json reports on an export to --output; without it, the records themselves are printed"
        )
    workspace = Workspace.find()
    gathered = export.gather(workspace, personal=personal)
    if target == "-":
        sys.stdout.write(gathered.text(form))
    else:
        report = export.save(workspace, gathered, form, target, force=force)
        if as_json:
            output.print_json(report)
            return
        output.say(f"Exported {output.counted(report.record_count, 'record')} to {report.output}.")
    output.notify(gathered.problems)
