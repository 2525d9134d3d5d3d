"""What an import returns. These shapes are the JSON output, so they only ever gain fields."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from pathrule.importing.drafts import NoteKind
from pathrule.records.model import Layer, RecordType

ProposalKind = Literal["path", "check"]
Outcome = Literal["created", "updated", "unchanged", "conflict", "deprecated", "removed", "detached"]
"""A record in `conflict` is left as it is. A `detached` one stays, and follows its source no more."""


class ImportedRecord(BaseModel):
    id: str
    type: RecordType
    title: str
    layer: Layer
    paths: list[str]
    sources: list[str]
    outcome: Outcome
    reason: str = ""


class ImportNote(BaseModel):
    kind: NoteKind
    file: str
    line: int | None
    reason: str


class Suggestion(BaseModel):
    id: str
    """Of the draft record."""
    kind: ProposalKind
    paths: list[str]
    reason: str


class KeptFile(BaseModel):
    file: str
    reason: str


class ImportReport(BaseModel):
    dry_run: bool
    records: list[ImportedRecord] = []
    notes: list[ImportNote] = []
    suggestions: list[Suggestion] = []
    enforced_rules: int = 0
    """How many rules in force have checks, afterwards."""
    hints: list[str] = []
    """Advice on the records that were written."""
    removed_files: list[str] = []
    kept_files: list[KeptFile] = []
    """The sources that `--move` leaves in place."""
