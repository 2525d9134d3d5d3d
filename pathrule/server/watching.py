"""Notices changes to records, whoever made them, and tells the clients that listen."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import anyio
from mcp.server.session import ServerSession
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    PromptsListChanged,
    ResourcesListChanged,
    ResourceUpdated,
    ServerEvent,
)

from pathrule.base.errors import UserError
from pathrule.base.stamps import UNSETTLED
from pathrule.cache.reader import Cache
from pathrule.server.locating import Locator
from pathrule.server.polling import Poller, Signs
from pathrule.server.resources import TREE, record_uri
from pathrule.server.workers import Workers
from pathrule.workspace import Workspace, visible


class Version(NamedTuple):
    id: str
    version: str
    type: str
    title: str
    status: str


State = tuple[str, int]
"""A work tree, and the generation of its cache."""

_NO_STORE: State = ("", 0)


class Watcher:
    """Renews the cache after the server's writes, and follows all changes while a client listens."""

    def __init__(self, workers: Workers, locator: Locator) -> None:
        self.bus = InMemorySubscriptionBus()
        self.legacy_uris: set[str] = set()
        self._legacy_session: ServerSession | None = None
        self._streams = 0
        self._workers = workers
        self._poller = Poller(locator)
        self._seen: State | None = None
        self._versions: set[Version] = set()
        self._by_row: dict[tuple[int, int], Version | None] = {}
        """Each record by its number and stamp, so that only what changed is read. None if it is hidden."""
        self._looking = anyio.Lock()

    async def run(self) -> None:
        try:
            while True:
                signs = await self.look()
                is_heard = bool(self._streams or self._legacy_session)
                await anyio.to_thread.run_sync(self._poller.wait, signs, is_heard, abandon_on_cancel=True)
        finally:
            self._poller.wake()

    def note_write(self) -> None:
        self._poller.wake()

    def add_legacy_listener(self, session: ServerSession) -> None:
        """Before the protocol of 2026-07-28, the one client of a stdio server was told without a stream."""
        self._legacy_session = session
        self._poller.wake()

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Follow changes for a stream that is open throughout the block."""
        self._streams += 1
        self._poller.wake()
        try:
            yield
        finally:
            self._streams -= 1
            self._poller.wake()

    async def look(self) -> Signs | None:
        """Announce what has changed since the last look. Returns the signs of the next change, if it can."""
        async with self._looking:
            signs = await anyio.to_thread.run_sync(self._poller.signs)
            try:
                seen, versions = await self._workers.run(lambda workspace: self._survey(workspace, signs))
            except UserError:
                seen, versions = _NO_STORE, set()
            except Exception:
                logging.getLogger(__name__).exception("the records could not be watched")
                return None
            is_news, earlier = self._seen not in (None, seen), self._versions
            self._seen, self._versions = seen, versions
            for event in _events(earlier - versions, versions - earlier) if is_news else ():
                await self.bus.publish(event)
                await self._tell_legacy_client(event)
            return signs

    def _survey(self, workspace: Workspace, signs: Signs) -> tuple[State, set[Version]]:
        cache = workspace.lagging_cache()
        cache = cache if cache and cache.is_current() else workspace.cache()
        signs.add(cache)
        state = cache.root, cache.generation
        if state == self._seen:
            return state, self._versions
        self._by_row = {
            row: self._by_row[row]
            if row in self._by_row and row[1] != UNSETTLED
            else _version(workspace, cache, row[0])
            for row in cache.rows("SELECT number, stamp FROM records")
        }
        return state, set(filter(None, self._by_row.values()))

    async def _tell_legacy_client(self, event: ServerEvent) -> None:
        if session := self._legacy_session:
            with suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
                if isinstance(event, ResourcesListChanged):
                    await session.send_resource_list_changed()
                elif isinstance(event, PromptsListChanged):
                    await session.send_prompt_list_changed()
                elif isinstance(event, ResourceUpdated) and event.uri in self.legacy_uris:
                    await session.send_resource_updated(event.uri)


def _version(workspace: Workspace, cache: Cache, number: int) -> Version | None:
    found = visible(workspace, cache.by_number([number]))
    return next((Version(each.id, each.version, each.type, each.title, each.status) for each in found), None)


def _events(gone: set[Version], new: set[Version]) -> list[ServerEvent]:
    changed = gone | new
    uris = sorted({record_uri(each.id) for each in changed})
    events: list[ServerEvent] = [ResourceUpdated(uri=uri) for uri in ([*uris, TREE] if changed else [])]
    if _as_listed(gone) != _as_listed(new):
        events.append(ResourcesListChanged())
    if any(each.type == "skill" for each in changed):
        events.append(PromptsListChanged())
    return events


def _as_listed(versions: set[Version]) -> set[tuple[str, str, str]]:
    return {(each.id, each.title, each.status) for each in versions}
