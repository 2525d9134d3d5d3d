"""What the pack operations return. These shapes are the JSON output, so they only ever gain fields."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from pathrule.packs.fetching.source import PackSource
from pathrule.records.model import Enforcement, RecordType

Outcome = Literal["created", "updated", "merged", "unchanged", "kept", "conflict", "removed", "missing"]
"""`merged` has both sides' changes. `kept` and `conflict` stay as they are. `missing` was removed here."""


class PackRecord(BaseModel):
    id: str
    type: RecordType
    title: str
    enforcement: Enforcement
    paths: list[str]
    outcome: Outcome
    reason: str = ""
    diff: str = ""
    """What will be written or, in a conflict, what taking the pack's version would change."""


class PackReport(BaseModel):
    name: str
    source: PackSource
    under: str
    records: list[PackRecord]
    notices: list[str]
    changed: bool
    """Whether there is anything to write."""
    behind: bool = False
    """Whether the source had changes to its records that were not merged here. A new pin alone is none."""
    dry_run: bool = True


class PackFailure(BaseModel):
    name: str
    error: str


class PackUpdates(BaseModel):
    packs: list[PackReport]
    failures: list[PackFailure]
    """The packs that could not be read, fetched or written."""


class InstalledPack(BaseModel):
    name: str
    source: PackSource
    under: str
    records: list[str]
    edited: list[str]
    missing: list[str]
    conflicts: list[str]


class BuiltInPack(BaseModel):
    name: str
    description: str


class PackList(BaseModel):
    installed: list[InstalledPack]
    built_in: list[BuiltInPack]
    notices: list[str]
