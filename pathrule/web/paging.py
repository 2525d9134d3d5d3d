"""Cuts long lists into pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pathrule.base.errors import UserError
from pathrule.web.visit import Visit

PAGE_SIZE = 50
_LAST_PAGE = 999_999

Item = TypeVar("Item")


@dataclass(frozen=True)
class Sheet(Generic[Item]):
    """One page of a list."""

    items: Sequence[Item]
    offset: int
    has_more: bool
    total: int | None = None
    field: str = "page"
    """Of the address, where this list's page number goes."""

    @property
    def number(self) -> int:
        return self.offset // PAGE_SIZE + 1


def offset_of(visit: Visit, field: str = "page") -> int:
    number = visit.text(field) or "1"
    if not (number.isdecimal() and len(number) <= len(str(_LAST_PAGE)) and int(number)):
        raise UserError(f"`{field}` must be a number from 1 to {_LAST_PAGE:,}")
    return (int(number) - 1) * PAGE_SIZE


def sheet_of(visit: Visit, items: Sequence[Item], field: str = "page", *, showing: int = 0) -> Sheet[Item]:
    """The page that was asked for (the last, if the list has shrunk), or else the one with item `showing`."""
    position = min(offset_of(visit, field) if visit.text(field) else showing, max(len(items) - 1, 0))
    offset = position - position % PAGE_SIZE
    return Sheet(
        items[offset : offset + PAGE_SIZE], offset, offset + PAGE_SIZE < len(items), len(items), field
    )
