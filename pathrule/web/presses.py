"""Remembers what buttons did, so that a double click, Back and Reload repeat nothing."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, TypeVar

from pathrule.web.views import ChangeMade, Page, ViewResult

_REMEMBERED = 100


Value = TypeVar("Value")


class Answered(NamedTuple):
    """A page, and the request that it answers."""

    page: Page
    route: str
    fields: Mapping[str, str]


class Presses:
    """The latest POST request, and what earlier ones led to. Only the event loop's thread alters it.

    A form names the `showing` of the page that it is on, so two equal requests in a row are one double click.
    """

    def __init__(self) -> None:
        self.changes: dict[str, ChangeMade] = {}
        self.pages: dict[str, Answered] = {}
        self._latest: tuple[object, asyncio.Future[ViewResult]] | None = None
        self._unreported: dict[str, ChangeMade] = {}

    async def answer(
        self, route: str, fields: Mapping[str, str], work: Callable[[], Awaitable[ViewResult]]
    ) -> ViewResult:
        """The answer of `work`, or else that of the same press, if it is under way or made a change."""
        press = (route, fields)
        if self._latest is None or self._latest[0] != press or "showing" not in fields:
            self._latest = press, asyncio.ensure_future(work())
        latest, answer = self._latest, None
        try:
            answer = await latest[1]
        finally:
            if self._latest is latest and not isinstance(answer, ChangeMade):
                self._latest = None
        if isinstance(answer, ChangeMade):
            self._unreported[answer.id] = answer
            _remember(self.changes, answer.id, answer)
        return answer

    def keep(self, answered: Answered) -> str:
        """Add a page to `pages`, and return its key."""
        key = secrets.token_urlsafe(9)
        _remember(self.pages, key, answered)
        return key

    def take_reports(self) -> list[ChangeMade]:
        """The changes that the next page is to report."""
        reports, self._unreported = self._unreported, {}
        return list(reports.values())


def _remember(latest: dict[str, Value], key: str, value: Value) -> None:
    latest[key] = value
    for oldest in list(latest)[:-_REMEMBERED]:
        del latest[oldest]
