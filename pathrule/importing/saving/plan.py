"""The writes of one import. A record that is refused is reported, and spares the others."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import asdict

from pathrule.base.errors import UserError
from pathrule.importing.drafts import Draft, Note
from pathrule.importing.report import ImportedRecord, ImportNote, ImportReport, Outcome
from pathrule.operations.saving import apply_writes, follow_up, vet
from pathrule.records.model import Record
from pathrule.records.names import Ids
from pathrule.records.reader import load_record
from pathrule.records.store import Write
from pathrule.records.supporting import read_supporting_file, supporting_files
from pathrule.workspace import Workspace


class ImportPlan:
    """The writes and notes of one import. Make and finish it within one `store.locked()`."""

    def __init__(self, workspace: Workspace, only: Container[str] | None = None) -> None:
        """With `only`, no other record files are read."""
        self.workspace = workspace
        files = workspace.store.files()
        self.ids = Ids(file.id for file in files)
        wanted = (file for file in files if only is None or file.path in only)
        loaded = [(file, load_record(file)[0]) for file in wanted if file.layer in workspace.layers]
        self.existing = [record for _, record in loaded if record]
        self.writes: list[Write] = []
        self._hints: list[str] = []
        self.records: list[ImportedRecord] = []
        self.notes = [
            Note("skipped", workspace.shown(file.path), "it does not load, so its text may come again")
            for file, record in loaded
            if record is None
        ]
        self.unsaved: set[str] = set()
        """The sources that hold text which the records lack."""

    def create(self, drafts: Sequence[Draft]) -> list[Record]:
        """Plan new records, and return those that will be saved. A bad batch is retried in halves."""
        try:
            writes = self.workspace.store.creation(drafts) if drafts else []
        except UserError as error:
            if len(drafts) > 1:
                return self.create(drafts[: len(drafts) // 2]) + self.create(drafts[len(drafts) // 2 :])
            self.refuse(drafts[0].record, error)
            return []
        return [write.record for write in writes if self._accept(write)]

    def update(self, old: Record, new: Record, draft: Draft | None = None) -> bool:
        """Plan a change to a record, and return whether it is accepted. A `draft` replaces its files too."""
        files = {**dict.fromkeys(supporting_files(old)), **draft.files} if draft else None
        executable = draft.executable if draft else frozenset()
        try:
            return self._accept(self.workspace.store.update(old, new, files, executable))
        except UserError as error:
            self.refuse(new, error)
            return False

    def remove(self, old: Record) -> bool:
        return self._accept(self.workspace.store.removal(old))

    def note_outcome(self, record: Record, outcome: Outcome, reason: str = "") -> None:
        facts = {name: getattr(record, name) for name in ("id", "type", "title", "layer", "paths")}
        self.records.append(
            ImportedRecord(**facts, sources=resources(record), outcome=outcome, reason=reason)
        )

    def refuse(self, record: Record, cause: object) -> None:
        self.unsaved.update(resources(record))
        for file in resources(record)[:1] or [record.id]:
            self.notes.append(Note("skipped", file, f"'{record.title}' is not saved: {cause}"))

    def finish(self, dry_run: bool) -> ImportReport:
        hints = []
        if not dry_run:
            apply_writes(self.writes)
            hints = self._hints + follow_up(self.workspace, self.writes)
        notes = [ImportNote.model_validate(asdict(note) | {"line": note.line or None}) for note in self.notes]
        return ImportReport(
            dry_run=dry_run, records=self.records, notes=notes, hints=list(dict.fromkeys(hints))
        )

    def _accept(self, write: Write) -> bool:
        try:
            self._hints += vet(self.workspace, write, compare=False)
        except UserError as error:
            self.refuse(write.record, error)
            return False
        self.writes.append(write)
        return True


def resources(record: Record) -> list[str]:
    return list(dict.fromkeys(source["resource"] for source in record.sources))


def files_of(record: Record) -> dict[str, bytes]:
    return {name: read_supporting_file(record, name) for name in supporting_files(record)}
