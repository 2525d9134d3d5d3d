"""Bring a removed record back or, without an id, list those that were removed."""

from typing import Annotated

import typer

from pathrule.cli import filters, output
from pathrule.cli.record_output import report_write
from pathrule.operations.reading import list_removed
from pathrule.operations.writing import restore_record
from pathrule.workspace import Workspace


def command(
    record_id: Annotated[str | None, typer.Argument(metavar="ID", help="The removed record's id.")] = None,
    layer: filters.InLayer = None,
    as_json: output.JsonFlag = False,
) -> None:
    if record_id is not None:
        report_write(restore_record(Workspace.find(), record_id, layer), as_json)
        return
    removed = list_removed(filters.workspace_of(layer))
    if as_json:
        output.print_json(removed)
    elif removed.records:
        rows = ((each.id, each.type, each.layer, each.removed_at, each.title) for each in removed.records)
        output.print_table(("ID", "TYPE", "LAYER", "REMOVED", "TITLE"), rows)
    else:
        output.say(f"No {layer + ' ' if layer else ''}record was removed here.")
