"""List the records."""

from pathrule.cli import filters, output
from pathrule.cli.record_output import kind_of
from pathrule.operations.reading import list_records
from pathrule.operations.record_views import RecordSummary


def command(
    types: filters.Types = None,
    path: filters.Path = None,
    tags: filters.Tags = None,
    statuses: filters.Statuses = None,
    layer: filters.InLayer = None,
    as_json: output.JsonFlag = False,
) -> None:
    """List the records. Deprecated ones are left out, unless --status asks for them."""
    found = list_records(
        filters.workspace_of(layer), types=types or (), path=path, tags=tags or (), statuses=statuses or ()
    )
    if as_json:
        output.print_json(found)
        return
    if found.records:
        output.print_table(("ID", "TYPE", "PATHS", "TITLE"), map(_row, found.records))
    elif any((types, path, tags, statuses, layer)):
        output.say("No record matches.")
    else:
        output.say('No records yet. Add one with `pathrule add memory "TITLE" --path PATH`.')
    output.notify(found.notices)


def _row(record: RecordSummary) -> tuple[str, ...]:
    notes = [note for note in (record.layer, record.status) if note not in ("team", "stable")]
    kind = f"{kind_of(record)} ({', '.join(notes)})" if notes else kind_of(record)
    return record.id, kind, ", ".join(record.paths) or "-", record.title
