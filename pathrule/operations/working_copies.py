"""Lets a person edit a copy of a record, which is checked before it replaces the real file."""

from __future__ import annotations

import os
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.base.places import digest, state_folder
from pathrule.operations.lookup import find_record
from pathrule.operations.record_views import WriteResult
from pathrule.operations.writing import save
from pathrule.records.files import read_limited, write_atomically
from pathrule.records.model import Layer, Record
from pathrule.records.reader import MAX_RECORD_BYTES
from pathrule.records.store import StaleVersion, current_bytes
from pathrule.workspace import Workspace


@dataclass(frozen=True)
class WorkingCopy:
    record: Record
    path: str


def open_copy(workspace: Workspace, record_id: str, layer: Layer | None = None) -> WorkingCopy:
    """Make a copy of a record to edit.

    A copy of this version that could not be saved earlier is taken up again.
    """
    record = find_record(workspace, record_id, layer)
    name = f"{record.id}.{digest(record.file + record.version)[-8:]}.md"
    copy = WorkingCopy(record, os.path.join(state_folder(), "edits", name))
    if not os.path.exists(copy.path):
        write_atomically(copy.path, current_bytes(record), mode=0o600)
    return copy


def save_copy(workspace: Workspace, copy: WorkingCopy) -> WriteResult:
    """Vet an edited copy, and save it as the record.

    The copy is deleted only once the record has its text. Emptying it calls the edit off.
    """
    try:
        data = read_limited(copy.path, MAX_RECORD_BYTES)
        if not data.strip():
            data = current_bytes(copy.record)
        with workspace.store.locked():
            result = save(workspace, workspace.store.rewrite(copy.record, data))
    except (UserError, OSError) as error:
        again = (
            "" if isinstance(error, StaleVersion) else f", and `pathrule edit {copy.record.id}` reopens it"
        )
        raise UserError(f"{error}\nYour text is kept in {copy.path}{again}.") from error
    os.unlink(copy.path)
    return result
