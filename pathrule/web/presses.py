"""Has each press of a button make its change once, however often the browser sends it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from pathrule.web.views import ChangeMade, ViewResult

_REMEMBERED = 100


class Presses:
    """The latest POST request, and the changes that were made. Only the event loop's thread alters it.

    A form names the `showing` of the page that it is on, so two equal requests in a row are one double click.
    """

    def __init__(self) -> None:
        self.changes: dict[str, ChangeMade] = {}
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
            self.changes[answer.id] = self._unreported[answer.id] = answer
            for oldest in list(self.changes)[:-_REMEMBERED]:
                del self.changes[oldest]
        return answer

    def take_reports(self) -> list[ChangeMade]:
        """The changes that the next page is to report."""
        reports, self._unreported = self._unreported, {}
        return list(reports.values())
