"""Finds the record that an id names."""

from __future__ import annotations

import os
from collections.abc import Sequence
from difflib import get_close_matches

from pathrule.base.errors import UserError
from pathrule.records.layout import RecordFile, id_starts_with
from pathrule.records.model import Layer, Problem, Record
from pathrule.records.names import id_key
from pathrule.records.round_trip import file_of, readable, record_in
from pathrule.records.store import current_bytes
from pathrule.records.trash import Removed
from pathrule.workspace import Workspace, file_of_entry, visible


def find_record(workspace: Workspace, record_id: str, layer: Layer | None = None) -> Record:
    """Load the record with this id. `layer` chooses between records that share it.

    A file that does not load is found too, as an empty draft: see `record_in`.
    """
    named = files_named(workspace, record_id)
    found = [file for file in named if layer in (None, file.layer)]
    if named and not found:
        raise UserError(
            f"there is no record {record_id} among the {layer} records; it is a {named[0].layer} one"
        )
    if not found:
        where = f" among the {layer} records" if layer else ""
        raise UserError(f"there is no record {record_id}{where}; {_suggestion(workspace, record_id)}")
    if len(found) > 1:
        places = " and ".join(workspace.shown(file.path) for file in found)
        differ = len({file.layer for file in found}) > 1
        remedy = "say which layer you mean (--layer)" if differ else "rename one of the files"
        raise UserError(f"{places} share the id {record_id}; {remedy}")
    return record_in(found[0])


def find_readable(workspace: Workspace, record_id: str, layer: Layer | None) -> tuple[Record, list[Problem]]:
    """Load the record with this id, and its faults. Raises UserError if its file does not load."""
    found = find_record(workspace, record_id, layer)
    return readable(current_bytes(found), file_of(found))


def rules_with_checks(workspace: Workspace, ids: Sequence[str] = ()) -> list[Record]:
    """Load the rules named, or else all that have checks and are not deprecated. Each id comes once."""
    rules = [find_record(workspace, rule_id) for rule_id in ids]
    if idle := [rule.id for rule in rules if not rule.checks]:
        raise UserError(
            f"{idle[0]} has no check, so it stops nothing; `pathrule edit --help` lists the checks"
        )
    if not ids:
        entries = (each for each in visible(workspace, workspace.cache().entries()) if each.packed_checks)
        rules = [record_in(file_of_entry(entry)) for entry in entries if entry.status != "deprecated"]
    return list({rule.id: rule for rule in rules}.values())


def files_named(workspace: Workspace, record_id: str) -> list[RecordFile]:
    """The files of the records with this id.

    The cache knows them, unless it lags or some file does not load. Searching the folders takes longer.
    """
    cache = workspace.lagging_cache() or workspace.cache()
    files = [file_of_entry(entry) for entry in cache.by_id(record_id) if entry.layer in workspace.layers]
    if (
        files
        and not cache.problems
        and cache.is_current()
        and all(os.path.isfile(file.path) for file in files)
    ):
        return files
    return [
        file for file in workspace.files(id_starts_with(record_id)) if id_key(file.id) == id_key(record_id)
    ]


def removals(workspace: Workspace, record_id: str | None = None) -> list[Removed]:
    """The removed records with this id, or all of them. The latest comes first."""
    seen = (each for each in workspace.store.trash.contents() if each.file.layer in workspace.layers)
    return [each for each in seen if record_id is None or id_key(each.file.id) == id_key(record_id)]


def _suggestion(workspace: Workspace, record_id: str) -> str:
    if removals(workspace, record_id):
        return f"it was removed, and `pathrule restore {record_id}` brings it back"
    typed, ids = record_id[:100].lower(), sorted({file.id for file in workspace.files()})
    close = get_close_matches(typed, ids, n=3) or [each for each in ids if typed and typed in each][:3]
    return f"did you mean {' or '.join(close)}?" if close else "`pathrule list` shows the ids"
