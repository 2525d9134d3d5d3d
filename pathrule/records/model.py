"""What a record file says, once it is read and valid.

These are dataclasses, not pydantic models, because a hook that finds a changed record reads it itself.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pathrule.checks.check import AnyCheck

RecordType = Literal["memory", "rule", "skill"]
Layer = Literal["team", "personal", "global"]
"""Who has a record: all who have the repository, this user in this repository, or this user everywhere."""
Priority = Literal["high", "medium", "low"]
Enforcement = Literal["advisory", "ask", "strict"]
Status = Literal["draft", "stable", "deprecated"]
Operation = Literal["read", "create", "modify", "delete"]

WHOLE_REPOSITORY = "."


@dataclass(frozen=True)
class ExampleStep:
    """One of the things that an agent does in turn: a command, an operation on a path, or ending its turn."""

    command: str = ""
    fails: bool = False
    path: str = ""
    operation: Operation | None = None
    text: str = ""
    stop: bool = False


@dataclass(frozen=True)
class Example:
    """A call that breaks or keeps a rule: a command, a tool's name, or an operation on a path.

    A path without an operation is a write of `text`.
    """

    breaks: bool
    command: str = ""
    tool: str = ""
    path: str = ""
    operation: Operation | None = None
    text: str = ""
    steps: tuple[ExampleStep, ...] = ()
    """In place of one call. Only the last may break the rule."""


@dataclass(frozen=True)
class Signoff:
    """Who did something, and when (ISO 8601)."""

    by: str
    at: str = ""


@dataclass(frozen=True)
class Record:
    """A memory, a rule or a skill."""

    id: str
    type: RecordType
    title: str
    body: str
    layer: Layer = "team"
    file: str = ""
    """The absolute path. Empty, like `version`, until the record is saved."""
    version: str = ""
    paths: tuple[str, ...] = (WHOLE_REPOSITORY,)
    """Normalised: forward slashes, none at either end. Empty for a record found by relevance only."""
    exclude: tuple[str, ...] = ()
    priority: Priority = "medium"
    enforcement: Enforcement = "advisory"
    checks: tuple[AnyCheck, ...] = ()
    examples: tuple[Example, ...] = ()
    description: str = ""
    tags: tuple[str, ...] = ()
    links: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The header's relations. `[[id]]` links stay in the body."""
    status: Status = "stable"
    stale_after: str = ""
    """An ISO 8601 instant with an offset."""
    generated: Signoff | None = None
    verified: tuple[Signoff, ...] = ()
    sources: tuple[Mapping[str, str], ...] = ()
    """Where the record came from. Each source has a `resource`."""
    supersedes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Bundle:
    """A record that is not saved yet, with all that is saved along with it."""

    record: Record
    files: Mapping[str, bytes] = field(default_factory=dict)
    """A skill's supporting files, by their path from its folder, with forward slashes."""
    executable: frozenset[str] = frozenset()
    """Those of `files` that are programs."""
    extra: Mapping[str, object] = field(default_factory=dict)
    """Header keys that are not ours, such as a skill's `allowed-tools`, as plain JSON values."""


@dataclass(frozen=True)
class Problem:
    """A fault in a file. `line` counts from 1; 0 means the file as a whole."""

    file: str
    line: int
    message: str
    remedy: str
    is_vital: bool = field(default=False, compare=False)
    """It turns off some of what the record would enforce, or puts that in doubt."""
    damaged_rule: str = field(default="", compare=False)
    """The id of the `ask` or `strict` rule that it damages. Only the index sets it."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}. {self.remedy}."
