"""A finding of the review, with the means to fix it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pathrule.cache.record import CachedRecord
from pathrule.operations.record_views import WriteResult
from pathrule.operations.revising import verified
from pathrule.operations.writing import current_record, save_change
from pathrule.records.model import Record
from pathrule.review.results import Kind
from pathrule.workspace import Workspace, file_of_entry

OF_THIS_MACHINE: tuple[Kind, ...] = ("waived", "marked-wrong", "often-denied")

Revise = Callable[[Record], Record]
Remedy = Callable[[Workspace, tuple[CachedRecord, ...]], list[WriteResult]]
"""It gets the finding's records, with the one to keep first."""


@dataclass(frozen=True)
class ReviewItem:
    """One finding, as its finder states it."""

    kind: Kind
    entries: tuple[CachedRecord, ...]
    facts: tuple[str, ...]
    """The evidence, without what differs between clones or days. A dismissal lasts until these change."""
    evidence: str
    fix: str
    apply: Remedy | None = None
    verify: Remedy | None = None
    """Given where verifying takes the evidence away. Elsewhere it also has to dismiss the finding."""

    @cached_property
    def id(self) -> str:
        records = sorted((entry.id, entry.layer) for entry in self.entries)
        return f"{self.kind}-{fingerprint(records, self.facts)}"

    @property
    def shared(self) -> bool:
        return self.kind not in OF_THIS_MACHINE and all(entry.layer == "team" for entry in self.entries)

    @property
    def fails(self) -> bool:
        return self.kind not in (*OF_THIS_MACHINE, "draft", "pack-weakened")


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:10]


def wording_of(entry: CachedRecord) -> str:
    """A fingerprint of what a record says. Unlike the version, it survives verifying and line endings."""
    return fingerprint(entry.title, entry.body, [check.main_text for check in entry.checks])


def change(workspace: Workspace, entry: CachedRecord, revise: Revise) -> WriteResult:
    """Revise a record. Raises StaleVersion if it is no longer the one that the finding is about."""
    old = current_record(workspace, entry.id, file_of_entry(entry).layer, entry.version)
    return save_change(workspace, old, revise(old))


def revising(revise: Revise, *, verifies: bool = False) -> Remedy:
    """The remedy that revises each of the finding's records."""

    def remedy(workspace: Workspace, entries: tuple[CachedRecord, ...]) -> list[WriteResult]:
        def revised(record: Record) -> Record:
            return verified(workspace, revise(record)) if verifies else revise(record)

        return [change(workspace, entry, revised) for entry in entries]

    return remedy


def setting(*, verifies: bool = False, **fields: Any) -> Remedy:
    return revising(lambda record: replace(record, **fields), verifies=verifies)


DEPRECATE = setting(status="deprecated")
VERIFY = setting(verifies=True)
