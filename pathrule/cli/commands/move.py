"""Attach a record to other paths, or move it to another layer."""

import os
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import options, output
from pathrule.cli.record_options import scope
from pathrule.cli.record_output import report_write
from pathrule.operations.record_inputs import RecordUpdate
from pathrule.operations.writing import update_record
from pathrule.records.model import Layer
from pathrule.workspace import ALL_LAYERS, Workspace


def command(
    record_id: options.Id,
    paths: Annotated[
        options.Texts, typer.Argument(metavar="PATH", help="Its new paths, in place of those that it has.")
    ] = None,
    no_path: options.NoPath = False,
    to: Annotated[Layer | None, options.option("--to", None, "Move it to this layer.")] = None,
    layer: options.InLayer = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Attach a record to other paths, or move it to another layer.

    Team records are in git. Personal ones are yours in this repository, and global ones yours in all.
    """
    if not (paths or no_path or to):
        raise UserError("give the new paths, --no-path, or --to team|personal|global")
    for path in paths or ():
        if path in ALL_LAYERS and not os.path.lexists(path):
            output.notify([f"{path} is taken for a path. If you meant the layer, write --to {path}."])
    update = RecordUpdate.of(paths=scope(paths, no_path), layer=to)
    report_write(update_record(Workspace.find(), record_id, update, layer), as_json)
