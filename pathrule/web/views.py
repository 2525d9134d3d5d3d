"""What a view is given and what it answers, and the cutting of long lists into pages."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar, get_args
from urllib.parse import urlencode

from pathrule.base.errors import UserError
from pathrule.operations.context import ApplyingRecord
from pathrule.operations.record_views import RecordSummary
from pathrule.operations.search import FoundRecord
from pathrule.operations.vetting.authority import NeedsPerson
from pathrule.records.model import Layer
from pathrule.records.scopes import nearest_first
from pathrule.workspace import Overwritten, Workspace

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True)
class Visit:
    """One request to a view."""

    workspace: Workspace
    fields: Mapping[str, str]
    """Of the address and, for a POST, of the form. A name that comes several times has one value a line."""
    changes: Mapping[str, ChangeMade] = field(default_factory=dict)
    """The latest that were made from this page, by id."""

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def required(self, name: str) -> str:
        if value := self.fields.get(name):
            return value
        raise UserError(f"the request lacks its `{name}`; go back and reload the page")

    def choice(self, name: str, choices: Sequence[Choice]) -> Choice | None:
        given = self.text(name)
        if given and given not in choices:
            raise UserError(f"`{name}` must be one of {', '.join(choices)}")
        return next((choice for choice in choices if choice == given), None)

    @property
    def layer(self) -> Layer | None:
        return self.choice("layer", get_args(Layer))

    def warning_workspace(self) -> Workspace:
        """A workspace that weakens no rule until the request has `confirmed` the warning about it."""
        return self.workspace.with_actor(confirmed=frozenset(self.text("confirmed").split("\n")))


@dataclass(frozen=True)
class Page:
    template: str
    values: Mapping[str, object]
    status: int = 200
    rest: Callable[[], Page] | None = None
    """Makes a slow last part. The browser shows all before it meanwhile."""


@dataclass(frozen=True)
class ChangeMade:
    """A view's answer after a change. The browser goes on to `place`, which reports it."""

    message: str
    place: str
    hints: Sequence[str] = ()
    removed: RecordSummary | None = None
    """What the report offers to restore."""
    overwritten: Sequence[Overwritten] = ()
    """What the report offers to undo."""
    id: str = field(default_factory=secrets.token_hex)


@dataclass(frozen=True)
class GoTo:
    """A view's answer that sends the browser on to `place`, with nothing to report."""

    place: str


ViewResult = Page | ChangeMade | GoTo
View = Callable[[Visit], ViewResult]


def explained(error: Exception) -> str:
    """An error's message, for the person at the page."""
    if isinstance(error, NeedsPerson):
        return f"this page has only an agent's rights, so it may not {error.deed}"
    return str(error)


def address(route: str, /, **fields: object) -> str:
    """The address of a route, from the base. Ids and paths go in the query, so none is taken for a route."""
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    return f"{route}?{urlencode(given, safe='/', errors='replace')}" if given else route


PAGE_SIZE = 50
_LAST_PAGE = 999_999

Item = TypeVar("Item")


@dataclass(frozen=True)
class ListPage(Generic[Item]):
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


def page_of(visit: Visit, items: Sequence[Item], field: str = "page", *, showing: int = 0) -> ListPage[Item]:
    """The page that was asked for (the last, if the list has shrunk), or else the one with item `showing`."""
    position = min(offset_of(visit, field) if visit.text(field) else showing, max(len(items) - 1, 0))
    offset = position - position % PAGE_SIZE
    return ListPage(
        items[offset : offset + PAGE_SIZE], offset, offset + PAGE_SIZE < len(items), len(items), field
    )


Scoped = TypeVar("Scoped", RecordSummary, ApplyingRecord, FoundRecord)


def matching_first(records: ListPage[Scoped], scope: str) -> ListPage[Scoped]:
    """The page with each record's paths ordered by their fit to a scope, since a row shows only a few."""
    if not scope:
        return records
    ordered = [each.model_copy(update={"paths": nearest_first(each.paths, scope)}) for each in records.items]
    return replace(records, items=ordered)
