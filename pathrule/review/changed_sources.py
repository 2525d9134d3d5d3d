"""An imported record whose instruction file has changed since."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from pathrule.base.contents import read_file
from pathrule.base.errors import UserError
from pathrule.cache.record import CachedRecord
from pathrule.importing.report import ImportedRecord
from pathrule.importing.run import changed_sources, import_records
from pathrule.importing.saving import tracking
from pathrule.importing.saving.plan import resources
from pathrule.operations.record_views import WriteResult
from pathrule.records.files import is_inside
from pathrule.records.model import Record
from pathrule.review.inspection import Inspection
from pathrule.review.item import Remedy, ReviewItem, fingerprint, revising
from pathrule.workspace import Workspace


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    root = inspection.workspace.root
    entries = {(entry.id, entry.layer): entry for entry in inspection.in_force}
    for record in changed_sources(inspection.workspace, inspection.entries):
        if entry := entries.get((record.id, record.layer)):
            texts = {source: _text_of(root, source) for source in record.sources}
            source = next((source for source, text in texts.items() if text), "")
            evidence = (
                f"It was imported from {', '.join(record.sources)}, and {record.reason.partition(';')[0]}."
            )
            facts = (record.outcome, fingerprint(texts))
            yield ReviewItem("source-changed", (entry,), facts, evidence, *_fix(record, source))


def _text_of(root: str, source: str) -> list[str]:
    path = os.path.join(root, source)
    data = read_file(os.path.realpath(path)) if is_inside(path, root) else None
    return (data or b"").decode("utf-8", "replace").split()


def _fix(record: ImportedRecord, source: str) -> tuple[str, Remedy | None]:
    if record.outcome == "conflict":
        return "Make the two agree, or remove the record and import again.", None
    if record.outcome == "detached" or not source:
        return "Keep the record, and stop following its source.", revising(_detached)
    return f"Import {source} again, which brings all its records in line.", partial(_import, source)


def _detached(record: Record) -> Record:
    return tracking.detached(record, resources(record))


def _import(source: str, workspace: Workspace, _: tuple[CachedRecord, ...]) -> list[WriteResult]:
    before = {entry.file: entry for entry in workspace.cache().entries()}
    report = import_records(workspace, os.path.join(workspace.root, source))
    after = {entry.file: entry for entry in workspace.cache(thorough=True).entries()}
    hints = [f"{note.file}: {note.reason}" for note in report.notes if note.kind == "skipped"]
    writes = []
    for file, entry in (before | after).items():
        action = "removed" if file not in after else "updated" if file in before else "created"
        if action != "updated" or before[file].version != entry.version:
            writes.append(
                WriteResult.of(workspace, entry, action=action, changed=True, superseded=[], hints=hints)
            )
    if not writes:
        raise UserError(f"importing {source} changed nothing; `pathrule import` tells why")
    return writes
