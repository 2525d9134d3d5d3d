"""Lists and shows records."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from pathrule.base.globs import expand_braces, literal_prefix, translate
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.index.refresh import problems_in
from pathrule.operations.lookup import find_readable, removals
from pathrule.operations.record_views import (
    Link,
    RecordDetail,
    RecordList,
    RecordSummary,
    RemovedList,
    RemovedRecord,
    SupportingFile,
    UnloadedRecord,
)
from pathrule.records.links import links
from pathrule.records.model import Layer, Problem, Record
from pathrule.records.names import id_key
from pathrule.records.reader import load_record
from pathrule.records.render import header_values
from pathrule.records.round_trip import record_in
from pathrule.records.scopes import is_pattern, lies_partly_within
from pathrule.records.supporting import read_supporting_file, supporting_files
from pathrule.records.trash import Removed
from pathrule.search.filters import Filters
from pathrule.workspace import Workspace, file_of_entry, visible

_CURRENT = ("stable", "draft")
_DETAILS = ("checks", "examples", "stale_after", "generated", "verified", "sources", "supersedes")


def list_records(
    workspace: Workspace,
    *,
    types: Sequence[str] = (),
    path: str | None = None,
    tags: Sequence[str] = (),
    statuses: Sequence[str] = (),
    offset: int = 0,
    limit: int | None = None,
) -> RecordList:
    """List records by id. With `path`, those that apply there or, for a folder, to something in it.

    With a pattern for it, those that have a scope within that pattern.
    The other filters are those of a search, except that drafts are listed by default.
    """
    cache = workspace.cache()
    candidates = Filters(types, tags, statuses or _CURRENT, workspace.layers).candidates(cache)
    numbers = [each for (each,) in cache.rows("SELECT number FROM records ORDER BY id") if each in candidates]
    if path is not None:
        applying = numbers_in_scope(cache, workspace.scope(path))
        numbers = [number for number in numbers if number in applying]
    records = [RecordSummary.of(workspace, entry) for entry in cache.by_number(numbers[offset:][:limit])]
    return RecordList(records=records, total=len(numbers), notices=faults_in(workspace, cache))


def numbers_in_scope(cache: Cache, scope: str) -> set[int]:
    """Return the numbers of the records that `list_records` gives for a path or a pattern."""
    return {entry.number for spelling in expand_braces(scope) for entry in _applying(cache, spelling)}


def _applying(cache: Cache, scope: str) -> list[CachedRecord]:
    """The records that apply at or below a path, or that have a scope within a pattern without braces.

    A path that is not there yet counts as a file if it has an extension.
    """
    path = "/".join(literal_prefix(translate(scope)[0]))
    if is_pattern(scope):
        near = cache.below(cache.parts(path))
        return [entry for entry in near if any(lies_partly_within(each, scope) for each in entry.paths)]
    place, parts = os.path.join(cache.root, path), cache.parts(path)
    is_folder = os.path.isdir(place) or not (os.path.exists(place) or "." in os.path.basename(path))
    return cache.below(parts) if is_folder else cache.covering(parts)


def list_unloaded(workspace: Workspace, types: Sequence[str] = ()) -> list[UnloadedRecord]:
    """List the record files that do not load, and so are not in force."""
    cache, faults = workspace.cache(), defaultdict(list)
    for problem in problems_in(cache):
        faults[problem.file].append(problem)
    files = [file for file in workspace.files() if file.path in faults] if faults else []
    return [
        UnloadedRecord(id=file.id, type=file.type, faults=visible_faults(workspace, faults[file.path]))
        for file in files
        if (not types or file.type in types) and all(each.file != file.path for each in cache.by_id(file.id))
    ]


def faults_in(workspace: Workspace, cache: Cache) -> list[str]:
    """The faults of the records and the config, as text."""
    return visible_faults(workspace, problems_in(cache))


def visible_faults(workspace: Workspace, problems: Iterable[Problem | str]) -> list[str]:
    """Problems as text, without those that name a file of a layer which cannot be seen from here."""
    hidden = [
        layer_folder.folder
        for layer_folder in workspace.store.layer_folders
        if layer_folder.layer not in workspace.layers
    ]
    texts = (str(problem).replace(os.path.join(workspace.root, ""), "") for problem in problems)
    return [text for text in texts if not any(folder in text for folder in hidden)]


def show_record(workspace: Workspace, record_id: str, layer: Layer | None = None) -> RecordDetail:
    cache = workspace.cache()
    record, problems = _read(workspace, cache, record_id, layer)
    values = header_values(record)
    return RecordDetail.of(
        workspace,
        record,
        body=record.body,
        **{key: values[key] for key in _DETAILS if key in values},
        links=_links(workspace, cache, record),
        linked_from=[
            Link(relation=relation, id=entry.id, title=entry.title)
            for relation, entry in cache.linking_to(record.id)
            if entry.layer in workspace.layers
        ],
        files=[
            SupportingFile(path=name, size=os.path.getsize(path))
            for name, path in supporting_files(record).items()
        ],
        notices=visible_faults(workspace, problems),
    )


def read_skill_file(workspace: Workspace, record_id: str, name: str, layer: Layer | None = None) -> bytes:
    """The content of one of the `files` that `show_record` lists."""
    return read_supporting_file(_read(workspace, workspace.cache(), record_id, layer)[0], name)


def list_removed(workspace: Workspace) -> RemovedList:
    """What can be restored, the latest removal first."""
    return RemovedList(records=list(map(_removed, removals(workspace))))


def _removed(removed: Removed) -> RemovedRecord:
    record = record_in(removed.file)
    return RemovedRecord(
        id=record.id,
        type=record.type,
        title=record.title,
        layer=record.layer,
        version=record.version,
        removed_at=datetime.fromtimestamp(removed.at_ns / 1e9, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
    )


def _read(
    workspace: Workspace, cache: Cache, record_id: str, layer: Layer | None
) -> tuple[Record, list[Problem]]:
    """Load a record, and its problems. The folders are searched only if the cache does not lead to it."""
    entries = [entry for entry in visible(workspace, cache.by_id(record_id)) if layer in (None, entry.layer)]
    if len(entries) == 1:
        record, problems = load_record(file_of_entry(entries[0]))
        if record:
            return record, problems
    return find_readable(workspace, record_id, layer)


def _links(workspace: Workspace, cache: Cache, record: Record) -> list[Link]:
    """Return a record's links. One that gives a title gets the id of the record that has it."""
    numbers = (entry.number for entry in cache.by_id(record.id) if entry.file == record.file)
    meant = {(relation, typed): key for number in numbers for _, relation, typed, key in cache.links(number)}
    found = {}
    for relation, target in links(record):
        key = meant.get((relation, id_key(target)), target)
        entry = next(iter(visible(workspace, cache.by_id(key))), None)
        name = entry.id if entry else target
        found[relation, name] = Link(relation=relation, id=name, title=entry.title if entry else None)
    return list(found.values())
