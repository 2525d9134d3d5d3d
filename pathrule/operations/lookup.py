"""Finds the record that an id names."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from pathrule.errors import UserError
from pathrule.operations.workspace import Workspace
from pathrule.records.layout import RecordFile
from pathrule.records.model import Layer, Record
from pathrule.records.names import id_key
from pathrule.records.proof import record_in


def find_record(workspace: Workspace, record_id: str, layer: Layer | None = None) -> Record:
    """As its file has it now. `layer` chooses between records that share the id.

    A file that does not load is found too, as an empty draft: see `records.proof.record_in`.
    """
    files = [file for file in workspace.store.files() if file.layer in workspace.layers]
    key = id_key(record_id)
    found = [file for file in files if id_key(file.id) == key and layer in (None, file.layer)]
    if not found:
        where = f" among the {layer} records" if layer else ""
        raise UserError(f"there is no record {record_id}{where}; {_suggestion(workspace, record_id, files)}")
    if len(found) > 1:
        places = " and ".join(workspace.shown(file.path) for file in found)
        differ = len({file.layer for file in found}) > 1
        remedy = "say which layer you mean (--layer)" if differ else "rename one of the files"
        raise UserError(f"{places} share the id {record_id}; {remedy}")
    return record_in(found[0])


def _suggestion(workspace: Workspace, record_id: str, files: Iterable[RecordFile]) -> str:
    removed = (each.file for each in workspace.store.trash.contents() if each.file.layer in workspace.layers)
    if any(id_key(file.id) == id_key(record_id) for file in removed):
        return f"it was removed, and `pathrule restore {record_id}` brings it back"
    typed, ids = record_id[:100].lower(), sorted({file.id for file in files})
    close = get_close_matches(typed, ids, n=3) or [each for each in ids if typed and typed in each][:3]
    return f"did you mean {' or '.join(close)}?" if close else "`pathrule list` shows the ids"
