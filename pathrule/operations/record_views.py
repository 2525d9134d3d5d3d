"""What the record operations return. These shapes are the JSON output, so they only ever gain fields."""

from __future__ import annotations

from typing import Any, Self

from pydantic import BaseModel

from pathrule.cache.record import CachedRecord
from pathrule.records.model import Enforcement, Layer, Priority, Record, RecordType, Status
from pathrule.records.store import Action
from pathrule.workspace import Workspace


class RecordSummary(BaseModel):
    id: str
    type: RecordType
    title: str
    description: str
    layer: Layer
    file: str
    """From the repository's root, or absolute for a personal or global record."""
    version: str
    paths: list[str]
    exclude: list[str]
    priority: Priority
    enforcement: Enforcement
    status: Status
    tags: list[str]

    @classmethod
    def of(cls, workspace: Workspace, record: Record | CachedRecord, **more: object) -> Self:
        values = {name: getattr(record, name) for name in _SUMMARY_FIELDS}
        return cls.model_validate({**values, "file": workspace.shown(record.file), **more})


_SUMMARY_FIELDS = tuple(RecordSummary.model_fields)


class Link(BaseModel):
    relation: str
    """One of the header's, `supersedes`, or `mentions` for a `[[link]]` in the body."""
    id: str
    title: str | None
    """None if there is no such record."""


class SupportingFile(BaseModel):
    path: str
    size: int


class RecordDetail(RecordSummary):
    body: str
    checks: list[dict[str, Any]] = []
    examples: dict[str, list[dict[str, Any]]] = {}
    stale_after: str | None = None
    generated: dict[str, str] | None = None
    verified: list[dict[str, str]] = []
    sources: list[dict[str, str]] = []
    supersedes: list[str] = []
    links: list[Link]
    linked_from: list[Link]
    files: list[SupportingFile]
    notices: list[str]


class RecordList(BaseModel):
    records: list[RecordSummary]
    total: int
    """How many match, on all pages."""
    notices: list[str]


class UnloadedRecord(BaseModel):
    id: str
    type: RecordType
    faults: list[str]
    """Each names the file, and what to do."""


class Counts(BaseModel):
    memories: int = 0
    rules: int = 0
    skills: int = 0


class TreeNode(BaseModel):
    path: str
    """A folder, file or pattern. `.` is the root."""
    depth: int
    """How many of the nodes that are listed lie above it."""
    here: Counts
    total: Counts
    """Here and below, each record once."""


class ScopeTree(BaseModel):
    nodes: list[TreeNode]
    """Each comes before what is below it."""
    without_path: Counts
    notices: list[str]


class RemovedRecord(BaseModel):
    id: str
    type: RecordType
    title: str
    layer: Layer
    version: str
    removed_at: str


class RemovedList(BaseModel):
    records: list[RemovedRecord]


class WriteResult(RecordSummary):
    """The record as it is now or, after a removal, as it was."""

    action: Action
    changed: bool
    superseded: list[str]
    hints: list[str]
