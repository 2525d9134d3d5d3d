"""Every change to record files.

A change is first worked out as a `Write`, which touches nothing, so that callers can vet it or only show
it. Hold `Store.locked()` from reading a record until its write is applied.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from pathrule.base.errors import UserError
from pathrule.base.locks import Locked
from pathrule.base.places import state_folder
from pathrule.records.config import FORMAT, newer_format, read_config
from pathrule.records.decoding import decode
from pathrule.records.editor import edit
from pathrule.records.files import read_limited, write_atomically
from pathrule.records.layout import LayerFolder, RecordFile, Wanted, id_starts_with, layer_folders, scan
from pathrule.records.model import Bundle, Layer, Record
from pathrule.records.names import Ids, slug
from pathrule.records.placing import copy_record, delete_record, placed, require_vacant
from pathrule.records.reader import MAX_RECORD_BYTES, parse_record, version_of
from pathrule.records.render import render, tidy
from pathrule.records.round_trip import encoded, file_of, new_faults, read_back, readable, record_in
from pathrule.records.supporting import Files, check_files, replaced_files, write_files
from pathrule.records.trash import Removed, Trash

TIMEOUT = 120.0

Action = Literal["created", "updated", "moved", "removed", "restored"]

_this_thread = threading.local()


class StaleVersion(UserError):
    """The record changed after it was read."""

    def __init__(self, current: Record) -> None:
        super().__init__(
            f"{current.id} has changed since it was read, and is now version {current.version}; "
            "make the change again on that version"
        )
        self.current = current


@dataclass(frozen=True)
class Write:
    """One planned change to a record. Nothing happens until `apply` is called."""

    action: Action
    old: Record | None
    new: Record | None
    """As it will read back, with its file and version."""
    apply: Callable[[], None]
    files: Files = field(default_factory=dict)

    @property
    def record(self) -> Record:
        record = self.new or self.old
        assert record
        return record

    @property
    def newly_superseded(self) -> list[str]:
        """The ids that the record claims to replace from now on. A draft's claims count anew on approval."""
        if self.new is None or self.action == "restored":
            return []
        is_approval = self.old and (self.old.status, self.new.status) == ("draft", "stable")
        earlier = self.old.supersedes if self.old and not is_approval else ()
        return [target for target in self.new.supersedes if target not in earlier]


class Store:
    def __init__(self, root: str) -> None:
        self.root = root
        self.config, _ = read_config(root)
        self.layer_folders = layer_folders(root, self.config.workspace_id)
        self.trash = Trash(self.config.key(root))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the lock on record files. It may be nested.

        A user has one lock, since work trees share personal and global records.
        """
        if (config := read_config(self.root)[0]).format > FORMAT:
            raise UserError(str(newer_format(self.root, config)))
        if getattr(_this_thread, "has_lock", False):
            yield
            return
        with Locked(_lock_file(), TIMEOUT):
            _this_thread.has_lock = True
            try:
                yield
            finally:
                _this_thread.has_lock = False

    def files(self, wanted: Wanted | None = None) -> list[RecordFile]:
        return [file for each in self.layer_folders for file in scan(each, wanted=wanted).files]

    def ids(self, start: str = "") -> Ids:
        """Return the ids in use, in any layer. Those that do not begin with `start` may be left out."""
        listings = (scan(each, stamps=False, wanted=id_starts_with(start)) for each in self.layer_folders)
        return Ids(file.id for listing in listings for file in listing.files)

    def creation(self, bundles: Sequence[Bundle]) -> list[Write]:
        """Plan the writing of new records.

        A record without an id gets one from its title. An id that is taken is refused.
        """
        stems = [bundle.record.id or slug(bundle.record.title) for bundle in bundles]
        ids = self.ids(stems[0] if len(stems) == 1 else "")
        for bundle in bundles:
            if bundle.record.id:
                ids.claim(bundle.record.id)
        return [self._creation(bundle, ids) for bundle in bundles]

    def _creation(self, bundle: Bundle, ids: Ids) -> Write:
        record = bundle.record
        record = tidy(replace(record, id=record.id or ids.for_title(record.title, record.type)))
        if record.type == "skill":
            record = replace(record, description=record.description or record.title)
        record = self._at_vacant_place(record)
        check_files(record, bundle.files)
        data = encoded(render(record, bundle.extra))

        def apply() -> None:
            with placed(record, data) as file:
                write_files(file, bundle.files, bundle.executable)

        return Write("created", None, read_back(data, record), apply, bundle.files)

    def update(
        self, old: Record, new: Record, files: Files | None = None, executable: frozenset[str] = frozenset()
    ) -> Write:
        """Plan any change but that of the id. Another layer or type moves the file."""
        before, new, files = current_bytes(old), tidy(new), files or {}
        _, faults = readable(before, file_of(old))
        if (old.type == "skill") != (new.type == "skill"):
            raise UserError(f"a {old.type} cannot become a {new.type}; add a new record that supersedes it")
        moves = (old.layer, old.type) != (new.layer, new.type)
        moves = moves and old.file != self._layer_folder(new.layer).file_for(new.type, new.id)
        new = self._at_vacant_place(new) if moves else replace(new, file=old.file)
        check_files(old, files)
        data = before
        if replace(new, layer=old.layer, file=old.file, version=old.version) != old:
            decoded = decode(before)
            data = encoded(edit(decoded.text, old, new), decoded)

        def apply() -> None:
            current_bytes(old)
            self.trash.keep_files(old, replaced_files(old, files))
            write_files(old.file, files, executable)
            if moves:
                copy_record(old, new, data)
                delete_record(old)
            elif data != before or files:
                _overwrite(old, data)

        action: Action = "updated" if old.layer == new.layer else "moved"
        return Write(action, old, read_back(data, new, faults), apply, files)

    def rewrite(self, old: Record, data: bytes) -> Write:
        """Replace the file's bytes, as an editor does. They must bring no new fault."""
        _, earlier = parse_record(current_bytes(old), file_of(old))
        new, problems = readable(data, file_of(old))
        if faults := new_faults(problems, earlier):
            raise UserError("\n".join(map(str, faults)))
        return Write("updated", old, new, partial(_overwrite, old, data))

    def removal(self, old: Record) -> Write:
        def apply() -> None:
            self.trash.keep(old, current_bytes(old), self._layer_folder(old.layer))
            delete_record(old)

        return Write("removed", old, None, apply)

    def restoration(self, removed: Removed) -> Write:
        kept = record_in(removed.file)
        if kept.id in self.ids(kept.id):
            raise UserError(f"a record with the id {kept.id} exists; remove it to get the earlier one back")
        layer_folder = self._layer_folder(kept.layer)
        new = replace(kept, file=os.path.join(layer_folder.folder, os.path.relpath(kept.file, removed.bin)))
        _require_reachable(new, layer_folder)

        def apply() -> None:
            copy_record(kept, new, current_bytes(kept))
            removed.relink(new, layer_folder)
            removed.forget()

        return Write("restored", None, new, apply)

    def _layer_folder(self, layer: Layer) -> LayerFolder:
        for layer_folder in self.layer_folders:
            if layer_folder.layer == layer:
                return layer_folder
        raise UserError("personal records need a workspace_id in .pathrule/config.toml; run `pathrule init`")

    def _at_vacant_place(self, record: Record) -> Record:
        layer_folder = self._layer_folder(record.layer)
        record = replace(record, file=layer_folder.file_for(record.type, record.id))
        _require_reachable(record, layer_folder)
        return record


def is_being_written() -> bool:
    """Whether someone holds `Store.locked()`."""
    try:
        with Locked(_lock_file(), 0):
            return False
    except OSError as error:
        return isinstance(error, TimeoutError)


def _lock_file() -> str:
    return os.path.join(state_folder(), "records.lock")


def current_bytes(record: Record) -> bytes:
    """The record's file, which must still hold this version."""
    try:
        data = read_limited(record.file, MAX_RECORD_BYTES)
    except FileNotFoundError:
        raise UserError(f"{record.id} has just been removed; see `pathrule restore`") from None
    if version_of(data) != record.version:
        raise StaleVersion(record_in(file_of(record)))
    return data


def _require_reachable(record: Record, layer_folder: LayerFolder) -> None:
    if not layer_folder.may_reach(record.file):
        raise UserError(f"a link takes {record.file} out of the work tree; replace the link with a folder")
    require_vacant(record)


def _overwrite(old: Record, data: bytes) -> None:
    current_bytes(old)
    write_atomically(old.file, data)
    if old.type == "skill":
        # Hooks watch the folder of the skills, not each skill's own.
        os.utime(os.path.dirname(os.path.dirname(old.file)))
