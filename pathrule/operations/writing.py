"""Adds, changes, removes and restores records."""

from __future__ import annotations

from dataclasses import replace

from pathrule.errors import UserError
from pathrule.operations.committing import commit
from pathrule.operations.lookup import find_record
from pathrule.operations.record_inputs import NewRecord, RecordFields, RecordUpdate
from pathrule.operations.record_views import WriteResult
from pathrule.operations.revising import updated, with_fields
from pathrule.operations.workspace import Workspace
from pathrule.records.model import Bundle, Layer, Record
from pathrule.records.names import id_key
from pathrule.records.render import tidy
from pathrule.records.store import StaleVersion, Write


def create_record(workspace: Workspace, new: NewRecord) -> WriteResult:
    blank = Record(new.id, new.type, new.title, "", generated=workspace.stamp())
    record = with_fields(workspace, blank, new)
    files = {name: data for name, data in _files(new).items() if data is not None}
    with workspace.store.locked():
        (write,) = workspace.store.creation([Bundle(record, files, frozenset(new.executable))])
        return save(workspace, write)


def update_record(
    workspace: Workspace, record_id: str, update: RecordUpdate, layer: Layer | None = None
) -> WriteResult:
    """`layer` says where the record is, and `update.layer` where it goes. Raises StaleVersion."""
    with workspace.store.locked():
        old = _expected(find_record(workspace, record_id, layer), update.expected_version)
        new = tidy(updated(workspace, old, update))
        if update.files or _substance(new) != _substance(old):
            # Only the stamp gives a skill a new version when just its supporting files change.
            new = replace(new, generated=workspace.stamp(precise=bool(update.files)))
        return save(workspace, workspace.store.update(old, new, _files(update), frozenset(update.executable)))


def remove_record(
    workspace: Workspace, record_id: str, layer: Layer | None = None, expected_version: str | None = None
) -> WriteResult:
    with workspace.store.locked():
        old = _expected(find_record(workspace, record_id, layer), expected_version)
        return save(workspace, workspace.store.removal(old))


def restore_record(workspace: Workspace, record_id: str, layer: Layer | None = None) -> WriteResult:
    """Undo the latest removal of this id."""
    with workspace.store.locked():
        for removed in workspace.store.trash.contents():
            file = removed.file
            if (
                id_key(file.id) == id_key(record_id)
                and file.layer in workspace.layers
                and layer in (None, file.layer)
            ):
                return save(workspace, workspace.store.restoration(removed))
    raise UserError(f"no record {record_id} was removed here; `pathrule restore` lists those that were")


def save(workspace: Workspace, write: Write) -> WriteResult:
    """Commit a write, and deprecate what it newly supersedes. Call it within the store's lock."""
    closed = [
        workspace.store.update(old, replace(old, status="deprecated"))
        for old in _superseded(workspace, write)
    ]
    hints = commit(workspace, [write, *closed])
    return WriteResult.of(
        workspace,
        write.record,
        action=write.action,
        changed=write.new != write.old or bool(write.files),
        superseded=[each.record.id for each in closed],
        hints=hints,
    )


def _superseded(workspace: Workspace, write: Write) -> list[Record]:
    targets = write.newly_superseded
    if id_key(write.record.id) in map(id_key, targets):
        raise UserError(f"{write.record.id} cannot supersede itself; name the record that it replaces")
    records = {record.file: record for record in (find_record(workspace, target) for target in targets)}
    # A draft replaces nothing until it is approved.
    return [
        each for each in records.values() if each.status != "deprecated" and write.record.status == "stable"
    ]


def _expected(record: Record, version: str | None) -> Record:
    if version not in (None, record.version):
        raise StaleVersion(record)
    return record


def _substance(record: Record) -> tuple[object, ...]:
    """`generated` names who last wrote these."""
    return record.title, record.body, record.description, record.checks, record.supersedes


def _files(fields: RecordFields) -> dict[str, bytes | None]:
    return {
        name: data.encode("utf-8", "replace") if isinstance(data, str) else data
        for name, data in fields.files.items()
    }
