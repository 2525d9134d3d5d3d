"""What a front end passes to add or change a record."""

from __future__ import annotations

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from pathrule.base.errors import UserError
from pathrule.records.model import Enforcement, Layer, Priority, RecordType, Status


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def of(cls, **values: object) -> Self:
        """Like the constructor, but a bad value is a UserError."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise UserError("; ".join(faults)) from None


class RecordLists(Input):
    """The fields that hold several things, each in the shape that it has in a header. None: not given."""

    paths: list[str] | None = None
    """As typed in the workspace's `cwd`. Empty for no path."""
    exclude: list[str] | None = None
    checks: list[dict[str, Any]] | None = None
    examples: dict[str, list[dict[str, str] | str]] | None = None
    tags: list[str] | None = None
    links: dict[str, list[str]] | None = None
    sources: list[dict[str, str] | str] | None = None
    supersedes: list[str] | None = None
    """These records become deprecated."""


class RecordFields(RecordLists):
    title: str | None = None
    body: str | None = None
    description: str | None = None
    priority: Priority | None = None
    enforcement: Enforcement | None = None
    status: Status | None = None
    stale_after: str | None = None
    layer: Layer | None = None
    files: dict[str, str | bytes | None] = {}
    """A skill's supporting files, by their path within it. None deletes one."""
    executable: list[str] = []


class NewRecord(RecordFields):
    """A record to add.

    Without `paths`, it applies to the whole repository. Without `layer`, it is the team's.
    """

    type: RecordType
    title: str
    id: str = ""
    """Made from the title if empty."""


class PassageReplacement(Input):
    old: str
    """It must occur exactly once in the body."""
    new: str


class RecordUpdate(RecordFields):
    """A change to a record.

    A field that is given replaces the record's. The others stay.
    """

    expected_version: str | None = None
    type: RecordType | None = None
    append: str | None = None
    """A paragraph for the end of the body."""
    passage: PassageReplacement | None = None
    add: RecordLists = RecordLists()
    """More items for the record's lists."""
    verify: bool = False
    """Note that the actor has confirmed the record."""
