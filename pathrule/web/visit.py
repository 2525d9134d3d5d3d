"""What a view is given, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args
from urllib.parse import urlencode

from pathrule.base.errors import UserError
from pathrule.operations.record_views import RecordSummary
from pathrule.records.model import Layer
from pathrule.workspace import Workspace

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    fields: Mapping[str, str]
    """Of the address and, for a POST, of the form."""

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


@dataclass(frozen=True)
class Page:
    template: str
    values: Mapping[str, object]
    status: int = 200


@dataclass(frozen=True)
class Done:
    """A change was made. The browser goes on to `place`, which reports it."""

    message: str
    place: str
    hints: Sequence[str] = ()
    removed: RecordSummary | None = None
    """What the report offers to restore."""


View = Callable[[Visit], Page | Done]


def address(route: str, /, **fields: object) -> str:
    """From the base. Ids and paths go in the query, where none can be taken for a route."""
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    return f"{route}?{urlencode(given, safe='/', errors='replace')}" if given else route
