"""What every importer returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from pathrule.records.model import Bundle

NoteKind = Literal["skipped", "guessed"]
Draft = Bundle
"""A draft from another store is saved as it is, under its own id and layer.

If one of its `sources` has the `digest` of its body (`records.imported.text_digest`), a later import can
update the record.
"""


@dataclass(frozen=True)
class Note:
    """Something that was left out, or read by a guess. `line` counts from 1; 0 means the whole file."""

    kind: NoteKind
    file: str
    """From the repository's root where it lies inside."""
    reason: str
    line: int = 0


@dataclass
class ImportedDrafts:
    drafts: list[Draft] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def skip(self, file: str, reason: str, line: int = 0) -> None:
        self.notes.append(Note("skipped", file, reason, line))

    def guess(self, file: str, reason: str, line: int = 0) -> None:
        self.notes.append(Note("guessed", file, reason, line))
