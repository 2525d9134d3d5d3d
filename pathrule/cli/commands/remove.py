"""Remove a record. `restore` brings it back."""

from pathrule.cli import options, output
from pathrule.cli.record_output import report_write
from pathrule.operations.writing import remove_record
from pathrule.workspace import Workspace


def command(record_id: options.Id, layer: options.InLayer = None, as_json: output.JsonFlag = False) -> None:
    report_write(remove_record(Workspace.find(), record_id, layer), as_json)
