"""Adds, changes, removes and restores records."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pathrule.base.errors import UserError
from pathrule.operations.dismissals import Dismissals, Rejection
from pathrule.operations.lookup import files_named, find_record, removals
from pathrule.operations.record_inputs import NewRecord, RecordFields, RecordUpdate
from pathrule.operations.record_views import WriteResult
from pathrule.operations.revising import updated, with_fields
from pathrule.operations.saving import apply_writes, follow_up, vet
from pathrule.operations.vetting.authority import rules_made_own
from pathrule.operations.vetting.existing_matches import existing_matches
from pathrule.records.model import Bundle, Layer, Record
from pathrule.records.names import id_key
from pathrule.records.provenance import cited_directives
from pathrule.records.render import tidy
from pathrule.records.round_trip import record_in
from pathrule.records.store import StaleVersion, Write, current_bytes
from pathrule.records.supporting import Files
from pathrule.workspace import Overwritten, Workspace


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
    """Change a record.

    `layer` says where the record is, and `update.layer` where it goes. Raises StaleVersion.
    """
    with workspace.store.locked():
        old = current_record(workspace, record_id, layer, update.expected_version)
        return save_change(workspace, old, updated(workspace, old, update), _files(update), update.executable)


def remove_record(
    workspace: Workspace, record_id: str, layer: Layer | None = None, expected_version: str | None = None
) -> WriteResult:
    with workspace.store.locked():
        old = current_record(workspace, record_id, layer, expected_version)
        result = save(workspace, workspace.store.removal(old))
        result.hints += _reject_directives(workspace, old)
        return result


def _reject_directives(workspace: Workspace, removed: Record) -> list[str]:
    """Keep a rule that a person removed from being drafted again. Returns hints."""
    hints = []
    for rejection in _rejections(removed) if workspace.actor.name.startswith("human:") else ():
        dismissals = Dismissals(workspace)
        dismissals.add(
            rejection, "A draft of `pathrule enforce` that was rejected", files=_cited_files(removed)
        )
        if rejection.shared:
            file = workspace.shown(dismissals.file_of(rejection))
            hints.append(f"commit {file}, so that it is not drafted again for anyone")
    return hints


def _rejections(rule: Record) -> list[Rejection]:
    return [Rejection(key, rule.layer == "team") for key in cited_directives(rule)]


def _cited_files(record: Record) -> list[str]:
    return sorted({source["resource"] for source in record.sources})


def restore_record(
    workspace: Workspace, record_id: str, layer: Layer | None = None, version: str | None = None
) -> WriteResult:
    """Undo the latest removal of this id or, since an id can be removed more than once, of this version."""
    with workspace.store.locked():
        for removed in removals(workspace, record_id):
            if layer in (None, removed.file.layer) and version in (None, record_in(removed.file).version):
                write = workspace.store.restoration(removed)
                result = save(workspace, write)
                for rejection in _rejections(write.record):
                    Dismissals(workspace).remove(rejection)
                return result
    what = f"record {record_id}" if version is None else f"version {version[:80]} of {record_id}"
    raise UserError(f"no {what} was removed here; `pathrule restore` lists those that were")


def undo(workspace: Workspace, changes: Sequence[Overwritten]) -> list[str]:
    """Give changed records their earlier bytes: all of them, or none. Returns hints. Raises StaleVersion."""
    earliest = {each.record.file: each.earlier for each in reversed(changes)}
    latest = {each.record.file: each.record for each in changes}
    with workspace.store.locked():
        writes = [
            replace(workspace.store.rewrite(record, earliest[file]), action="restored")
            for file, record in latest.items()
        ]
        for write in writes:
            vet(workspace, write)
        apply_writes(writes)
        return follow_up(workspace, writes)


def current_record(workspace: Workspace, record_id: str, layer: Layer | None, version: str | None) -> Record:
    """Load a record. Raises StaleVersion if it no longer has the `version` that is given."""
    record = find_record(workspace, record_id, layer)
    if version not in (None, record.version):
        raise StaleVersion(record)
    return record


def save_change(
    workspace: Workspace, old: Record, new: Record, files: Files | None = None, executable: Iterable[str] = ()
) -> WriteResult:
    """Save a new state of a record. Call it within the lock in which `old` was read."""
    new = tidy(new)
    if files or _substance(new) != _substance(old):
        # Only the stamp gives a skill a new version when just its supporting files change.
        new = replace(new, generated=workspace.stamp(precise=bool(files)))
    return save(workspace, workspace.store.update(old, new, files, frozenset(executable)))


def save(workspace: Workspace, write: Write) -> WriteResult:
    """Vet and apply a write, and deprecate what it newly supersedes. Call it within the store's lock."""
    closed = [
        workspace.store.update(old, replace(old, status="deprecated"))
        for old in _superseded(workspace, write)
    ]
    writes = [write, *closed]
    hints = [hint for each in writes for hint in vet(workspace, each)]
    own_rules = rules_made_own(workspace, writes)
    overwritten = [
        Overwritten(each.new, current_bytes(each.old))
        for each in writes
        if each.old and each.new and each.old.file == each.new.file
    ]
    apply_writes(writes)
    workspace.overwritten += overwritten
    workspace.actor.own_rules.update(own_rules)
    hints += follow_up(workspace, writes)
    hints += existing_matches(workspace, write.old, write.new)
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
    # One that a draft named may have been removed while the draft waited.
    earlier = write.old.supersedes if write.old else ()
    targets = [target for target in targets if target not in earlier or files_named(workspace, target)]
    records = {record.file: record for record in (find_record(workspace, target) for target in targets)}
    # A draft replaces nothing until it is approved.
    return [
        each for each in records.values() if each.status != "deprecated" and write.record.status == "stable"
    ]


def _substance(record: Record) -> tuple[object, ...]:
    """The fields whose last writer `generated` names."""
    return record.title, record.body, record.description, record.checks, record.supersedes


def _files(fields: RecordFields) -> dict[str, bytes | None]:
    return {
        name: data.encode("utf-8", "replace") if isinstance(data, str) else data
        for name, data in fields.files.items()
    }
