"""What the doctor reports."""

from typing import Literal

from pydantic import BaseModel

Kind = Literal[
    "not-on-path",
    "not-registered",
    "local-settings",
    "outdated",
    "unreadable-settings",
    "not-trusted",
    "disabled",
    "hook-failed",
    "hook-fault",
    "missing-records",
    "broken-record",
    "nested-store",
    "nested-tree",
    "narrow-scope",
    "blind-spot",
    "stale-companions",
    "pack-weakened",
    "newer-format",
    "old-version",
    "unwritable",
    "no-git",
]


class Diagnosis(BaseModel):
    kind: Kind
    message: str
    remedy: str
    client: str | None = None


class Remark(Diagnosis):
    """Worth knowing, but no sign of a fault."""


class HookRun(BaseModel):
    client: str
    event: str
    command: str
    failure: str | None
    """None if it answered as it should."""


class DoctorReport(BaseModel):
    root: str
    record_count: int
    clients: list[str]
    hooks: list[HookRun]
    findings: list[Diagnosis]
    notes: list[Remark]
