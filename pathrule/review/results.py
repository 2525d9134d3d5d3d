"""What a review returns. These shapes are the JSON output, so they only ever gain fields."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from pathrule.operations.record_views import RecordSummary, WriteResult

Kind = Literal[
    "conflict",
    "scope-gone",
    "file-gone",
    "broken-link",
    "expired",
    "source-changed",
    "sentence-changed",
    "duplicate",
    "idle-exception",
    "pack-weakened",
    "waived",
    "marked-wrong",
    "often-denied",
    "draft",
]
Action = Literal["apply", "verify", "dismiss", "reopen"]
"""Make the fix; confirm that the record is right as it is; hide the finding; undo a dismissal."""


class ReviewFinding(BaseModel):
    id: str
    """The same on every machine, for as long as the evidence is."""
    kind: Kind
    records: list[RecordSummary]
    """One or two. Of two, `apply` keeps the first unless it is told otherwise."""
    evidence: str
    fix: str
    """What `apply` does or, where that is not among the actions, what to do by hand."""
    actions: list[Action]
    shared: bool
    """Whether teammates have it too. Its dismissal is then a file to commit."""
    fails: bool
    """Whether it sets exit code 1."""
    dismissed: bool


class Review(BaseModel):
    findings: list[ReviewFinding]
    """The gravest kinds first."""
    total: int
    """How many there are, on all pages."""
    counts: dict[Kind, int]
    """The total by kind."""
    failing: int
    """How many of the total set exit code 1."""
    dismissed: int
    """How many still hold, but were dismissed."""
    notices: list[str]
    """What could not be looked at, and why."""


class Settled(BaseModel):
    finding: ReviewFinding
    """As it was before."""
    action: Action
    message: str
    """What happened, in a sentence or two."""
    writes: list[WriteResult]
