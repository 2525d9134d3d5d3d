"""A finding as its finder states it: with the means to fix it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from pathrule.operations.record_inputs import RecordUpdate
from pathrule.operations.record_views import WriteResult
from pathrule.operations.review.results import Kind
from pathrule.operations.workspace import Workspace
from pathrule.operations.writing import update_record
from pathrule.records.model import Layer
from pathrule.runtime.entry import Entry

FROM_THE_LOG: tuple[Kind, ...] = ("marked-wrong", "often-denied")

Remedy = Callable[[Workspace, tuple[Entry, ...]], list[WriteResult]]
"""It gets the finding's records, with the one to keep first."""


@dataclass(frozen=True)
class Concern:
    kind: Kind
    entries: tuple[Entry, ...]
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
        return self.kind not in FROM_THE_LOG and all(entry.layer == "team" for entry in self.entries)

    @property
    def fails(self) -> bool:
        return self.kind not in (*FROM_THE_LOG, "draft")


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:10]


def wording_of(entry: Entry) -> str:
    """Unlike the version, this stays the same when the record is verified or its line endings change."""
    return fingerprint(entry.title, entry.body, [check["pattern"] for check in entry.checks])


def change(workspace: Workspace, entry: Entry, **fields: object) -> WriteResult:
    update = RecordUpdate.of(expected_version=entry.version, **fields)
    return update_record(workspace, entry.id, update, layer_of(entry))


def changing(**fields: object) -> Remedy:
    """The remedy that gives each record these fields of a `RecordUpdate`."""
    return lambda workspace, entries: [change(workspace, entry, **fields) for entry in entries]


def layer_of(entry: Entry) -> Layer:
    return cast("Layer", entry.layer)
