"""Show a record, with its links."""

from collections.abc import Iterator
from textwrap import indent
from typing import Annotated

import typer

from pathrule.cli import options, output
from pathrule.cli.record_output import kind_of, scope_of
from pathrule.operations.history.timeline import History, record_history
from pathrule.operations.reading import show_record
from pathrule.operations.record_views import RecordDetail
from pathrule.records.header.emitter import inline
from pathrule.workspace import Workspace

_LABEL_WIDTH = 13


def command(
    record_id: options.Id,
    layer: options.InLayer = None,
    history: Annotated[
        bool, typer.Option("--history", help="Show a team record's last 50 changes, even if it was removed.")
    ] = False,
    as_json: output.JsonFlag = False,
) -> None:
    if history:
        changes = record_history(Workspace.find(), record_id, layer)
        output.report(changes, as_json, _print_history)
    else:
        output.report(show_record(Workspace.find(), record_id, layer), as_json, _print_record)


def _print_record(record: RecordDetail) -> None:
    output.say(f"{record.title}\n")
    for label, text in _facts(record):
        if text:
            output.say(f"{label:{_LABEL_WIDTH}}{' '.join(text.splitlines())}")
    if record.body:
        output.say(f"\n{record.body}")
    output.notify(record.notices)


def _print_history(history: History) -> None:
    if history.superseded_by:
        output.say(f"{history.id} is superseded by {', '.join(history.superseded_by)}.\n")
    for revision in history.revisions:
        output.say(f"{revision.action.capitalize()} ({revision}) {revision.subject or ''}".rstrip())
        output.say(indent(f"{revision.file}\n{revision.diff}".rstrip(), "    ") + "\n")
    output.notify(history.notices)


def _facts(record: RecordDetail) -> Iterator[tuple[str, str | None]]:
    yield "id", record.id
    yield "type", f"{kind_of(record)}, {record.layer}, {record.status}, {record.priority} priority"
    yield "applies to", scope_of(record)
    yield "description", record.description
    yield from (("check", inline(check)[1:-1]) for check in record.checks)
    for outcome, examples in record.examples.items():
        yield from ((outcome, inline(example)[1:-1]) for example in examples)
    yield "tags", ", ".join(record.tags)
    yield from (("link", f"{link.relation} {link.id}: {link.title or 'missing'}") for link in record.links)
    yield from (("linked from", f"{link.id} ({link.relation}): {link.title}") for link in record.linked_from)
    yield "stale after", record.stale_after
    yield "written by", ", ".join((record.generated or {}).values())
    yield from (("verified by", ", ".join(stamp.values())) for stamp in record.verified)
    yield from (("source", source["resource"]) for source in record.sources)
    yield "file", f"{record.file} (version {record.version})"
    yield from (("comes with", f"{file.path} ({file.size:,} bytes)") for file in record.files)
