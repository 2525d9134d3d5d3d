"""List the records."""

from typing import Annotated, get_args

from pathrule.cli import output
from pathrule.cli.record_options import option
from pathrule.cli.record_output import kind_of
from pathrule.operations.reading import CURRENT, list_records
from pathrule.operations.record_views import RecordSummary
from pathrule.operations.workspace import Workspace
from pathrule.records.model import Layer, RecordType, Status


def command(
    kind: Annotated[RecordType | None, option("--type", None, "Only this type.")] = None,
    path: Annotated[str | None, option("--path", "PATH", "Only those that apply at or below it.")] = None,
    tag: Annotated[str | None, option("--tag", "TAG", "Only those with this tag.")] = None,
    layer: Annotated[Layer | None, option("--layer", None, "Only this layer.")] = None,
    status: Annotated[Status | None, option("--status", None, "Only this status.")] = None,
    everything: Annotated[bool, option("--all", None, "Deprecated records too.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    statuses = (status,) if status else get_args(Status) if everything else CURRENT
    found = list_records(Workspace.find(), type=kind, path=path, tag=tag, layer=layer, statuses=statuses)
    if as_json:
        output.print_json(found)
        return
    if found.records:
        output.print_table(("ID", "TYPE", "PATHS", "TITLE"), map(_row, found.records))
    elif any((kind, path, tag, layer, status)):
        output.say("No record matches.")
    else:
        output.say('No records yet. Add one with `pathrule add memory "TITLE" --path PATH`.')
    output.notify(found.problems)


def _row(record: RecordSummary) -> tuple[str, ...]:
    notes = [note for note in (record.layer, record.status) if note not in ("team", "stable")]
    kind = f"{kind_of(record)} ({', '.join(notes)})" if notes else kind_of(record)
    return record.id, kind, ", ".join(record.paths) or "-", record.title
