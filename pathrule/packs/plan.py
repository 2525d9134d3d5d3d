"""Works out what bringing a repository in step with a pack would write. Adding is an update from nothing."""

from __future__ import annotations

import difflib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from pathrule.base.errors import UserError
from pathrule.operations.saving import vet
from pathrule.packs.fetching.contents import Pack
from pathrule.packs.fitting import fitted
from pathrule.packs.manifest import Copy, Manifest, Manifests
from pathrule.packs.merging import State, is_edited, merge, state_of
from pathrule.packs.report import Outcome, PackRecord
from pathrule.records.decoding import decode
from pathrule.records.layout import RecordFile
from pathrule.records.model import Bundle, Record
from pathrule.records.names import Ids, id_key
from pathrule.records.portable import FIELDS, bundle_of, record_from
from pathrule.records.reader import load_record
from pathrule.records.render import render
from pathrule.records.round_trip import encoded, file_of, record_in
from pathrule.records.store import Write, current_bytes
from pathrule.workspace import Workspace


class TeamRecords:
    """Looks up the team's records by id.

    A pack's records are the team's. One that was made personal has left the pack.
    """

    def __init__(self, workspace: Workspace) -> None:
        files = workspace.store.files()
        self.ids = Ids(file.id for file in files)
        self._files = {id_key(file.id): file for file in files if file.layer == "team"}

    def file(self, record_id: str) -> RecordFile | None:
        return self._files.get(id_key(record_id))

    def bundle(self, record_id: str) -> Bundle | None:
        """A record with its files. None if it is missing, or does not load."""
        record = (file := self.file(record_id)) and load_record(file)[0]
        return bundle_of(record) if record else None

    def is_edited(self, copy: Copy) -> bool:
        bundle = self.bundle(copy.id)
        return bundle is None or is_edited(copy.base, state_of(bundle))


class PackPlan:
    """The writes that add, update or remove one pack.

    Make it within `store.locked()`. `take` and `keep` name the records whose conflict is settled.
    """

    def __init__(
        self, workspace: Workspace, name: str, take: Collection[str] = (), keep: Collection[str] = ()
    ):
        self.workspace = workspace
        self.name = name
        self.take, self.keep = take, keep
        self.here = TeamRecords(workspace)
        self.writes: list[Write] = []
        self.records: list[PackRecord] = []
        self.copies: dict[str, Copy] = {}

    def follow(self, manifest: Manifest, pack: Pack) -> None:
        earlier = {
            bundle.record.id: copy
            for bundle in pack.bundles
            # A skill never turns into another type, nor the reverse: that is a new record.
            if (copy := manifest.records.get(bundle.record.id))
            and (copy.base.get("type") == "skill") == (bundle.record.type == "skill")
        }
        ids, new = self._ids(pack, earlier, manifest.under), []
        for bundle in pack.bundles:
            key, theirs = bundle.record.id, fitted(bundle, manifest.under, ids)
            record = theirs.record
            self.copies[key] = Copy(id=record.id, base=state_of(theirs))
            if file := self.here.file(record.id):
                self._update(file, theirs, key, earlier.get(key, self.copies[key]).base)
            elif key in earlier and record.id not in self.take:
                self._note_outcome(record, "missing", "it was removed here, and stays so")
            else:
                new.append(theirs)
                reason = "" if record.id == key else f"the id {key} is taken"
                self._note_outcome(record, "created", reason, diff(None, theirs))
        self._accept(self.workspace.store.creation(new))
        for copy in (copy for key, copy in manifest.records.items() if key not in earlier):
            self._drop(copy)

    def remove(self, manifest: Manifest) -> None:
        for copy in manifest.records.values():
            if file := self.here.file(copy.id):
                self._remove(file, "it was edited here" if self.here.is_edited(copy) else "")

    def _ids(self, pack: Pack, earlier: dict[str, Copy], under: str) -> dict[str, str]:
        """The id that each of the pack's records has here.

        A record keeps its id unless another has it. Then the pack's name goes before it.
        """
        ids = {key: copy.id for key, copy in earlier.items()}
        own = {bundle.record.id: bundle.record.id for bundle in pack.bundles}
        claimed, free = self._claimed_by_packs(), self.here.ids
        for record_id in (each for each in claimed if each not in free):
            with suppress(UserError):
                free.claim(record_id)
        for bundle in (bundle for bundle in pack.bundles if bundle.record.id not in ids):
            key = bundle.record.id
            if key not in free:
                ids[key] = free.claim(key)
            elif key not in claimed and (twin := self.here.bundle(key)):
                # The very same record, as after an add that was cut short.
                ids |= {key: key} if state_of(twin) == state_of(fitted(bundle, under, own)) else {}
        return {key: ids.get(key) or free.for_title(f"{self.name} {key}", "record") for key in own}

    def _claimed_by_packs(self) -> set[str]:
        """The ids in all manifests, including those of records that were removed here."""
        manifests, claimed = Manifests(self.workspace.root), set()
        for name in manifests.names():
            with suppress(UserError):
                claimed |= {copy.id for copy in manifests.load(name).records.values()}
        return claimed

    def _update(self, file: RecordFile, theirs: Bundle, key: str, base: State) -> None:
        ours = self.here.bundle(file.id)
        try:
            if ours is None:
                raise UserError("its file does not load")
            self._merge(ours, theirs, base)
        except UserError as error:
            self.copies[key] = Copy(id=file.id, base=base, in_conflict=True)
            self._note_outcome(record_in(file), "conflict", str(error), diff(ours, theirs))

    def _merge(self, ours: Bundle, theirs: Bundle, base: State) -> None:
        """Plan the merge of our record with the pack's. Raises UserError for a conflict."""
        old, local, offered = ours.record, state_of(ours), state_of(theirs)
        merged, conflicts = merge(base, local, offered)
        if old.id in self.take or old.id in self.keep:
            merged = offered if old.id in self.take else local
        elif conflicts:
            raise UserError(f"both sides changed its {', '.join(conflicts)}")
        is_ours = is_edited(offered, merged)
        if merged == local:
            return self._note_outcome(old, "kept" if is_ours else "unchanged", "it was edited here" * is_ours)
        new = _bundle(merged, ours, theirs)
        self._accept(self._writes(ours, new))
        return self._note_outcome(new.record, "merged" if is_ours else "updated", "", diff(ours, new))

    def _writes(self, ours: Bundle, new: Bundle) -> list[Write]:
        old, store = ours.record, self.workspace.store
        files = {name: new.files.get(name) for name in changed_files(ours, new)}
        if new.extra == ours.extra:
            return [store.update(old, new.record, files, new.executable)]
        # The editor changes only our own keys. Writing the file anew would lose its comments.
        if old.id not in self.take and decode(current_bytes(old)).text != render(old, ours.extra):
            raise UserError(
                "the pack changed keys that pathrule does not know, and the file was edited by hand"
            )
        rewrite = store.rewrite(old, encoded(render(new.record, new.extra)))
        return [store.update(old, old, files, new.executable), rewrite]

    def _drop(self, copy: Copy) -> None:
        if not (file := self.here.file(copy.id)):
            return
        if copy.id in self.keep or (self.here.is_edited(copy) and copy.id not in self.take):
            self._note_outcome(
                record_in(file), "kept", "the pack dropped it, and it stays as a record of your own"
            )
        else:
            self._remove(file, "the pack dropped it")

    def _remove(self, file: RecordFile, reason: str) -> None:
        record = record_in(file)
        self._accept([self.workspace.store.removal(record)])
        self._note_outcome(record, "removed", reason)

    def _accept(self, writes: list[Write]) -> None:
        """Vet writes, and add them to the plan.

        The hints are dropped: no one repository has all the paths that a general pack names.
        """
        for write in writes:
            try:
                vet(self.workspace, write, compare=False)
            except UserError as error:
                raise UserError(f"{write.record.id} cannot be written: {error}") from None
        self.writes += writes

    def _note_outcome(self, record: Record, outcome: Outcome, reason: str, shown: str = "") -> None:
        facts = {name: getattr(record, name) for name in ("id", "type", "title", "enforcement", "paths")}
        self.records.append(PackRecord(**facts, outcome=outcome, reason=reason, diff=shown))


def _bundle(state: State, ours: Bundle, theirs: Bundle) -> Bundle:
    """The merged state as a record. Each of its files is that of one side."""
    values = {key: state[key] for key in FIELDS if key in state}
    file = file_of(ours.record)._replace(type=state["type"])
    record, problems = record_from(values, state.get("body", ""), file)
    if record is None or problems:
        raise UserError(f"the two sides' changes do not go together: {problems[0].message}")
    local = state_of(ours).get("files", {})
    files = {
        name: (ours if local.get(name) == digest else theirs).files[name]
        for name, digest in state.get("files", {}).items()
    }
    return Bundle(
        replace(record, version=ours.record.version), files, theirs.executable, state.get("extra", {})
    )


_LONGEST_SHOWN = 100_000


def changed_files(old: Bundle | None, new: Bundle) -> list[str]:
    before = old.files if old else {}
    return [name for name in sorted({*before, *new.files}) if before.get(name) != new.files.get(name)]


def diff(old: Bundle | None, new: Bundle) -> str:
    """A unified diff of a record and its supporting files, since all of it will reach an agent."""
    texts = {new.record.id: [render(each.record, each.extra) if each else "" for each in (old, new)]}
    for name in changed_files(old, new):
        texts[f"{new.record.id}/{name}"] = [
            _shown(each.files.get(name) if each else None) for each in (old, new)
        ]
    return "\n".join(
        line
        for name, (before, after) in texts.items()
        for line in difflib.unified_diff(before.splitlines(), after.splitlines(), name, name, lineterm="")
    )


def _shown(data: bytes | None) -> str:
    if data and (b"\0" in data or len(data) > _LONGEST_SHOWN):
        return f"({len(data):,} bytes, not shown)"
    return (data or b"").decode("utf-8", "replace")
