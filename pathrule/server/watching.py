"""Notices changes to records, whoever made them, and tells the clients that listen."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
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
from pathrule.index.refresh import LARGE_STORE
from pathrule.server.resources import TREE, record_uri
from pathrule.server.workers import Workers
from pathrule.workspace import Workspace, visible

_PAUSE = 1.0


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
    """Polls the records for changes. Polling needs no limit of the system's, and works on every disk."""

    def __init__(self, workers: Workers) -> None:
        self.bus = InMemorySubscriptionBus()
        self.legacy_session: ServerSession | None = None
        """Before the protocol of 2026-07-28, the one client of a stdio server was told without a stream."""
        self.legacy_uris: set[str] = set()
        self._workers = workers
        self._seen: State | None = None
        self._versions: set[Version] = set()
        self._by_row: dict[tuple[int, int], Version | None] = {}
        """Each record by its number and stamp, so that only what changed is read. None if it is hidden."""
        self._wrote_at = float("-inf")
        self._woken = anyio.Event()
        self._looking = anyio.Lock()

    async def run(self) -> None:
        while True:
            self._woken = anyio.Event()
            if not self._is_in_a_run_of_writes:
                await self.look()
            with anyio.move_on_after(_PAUSE):
                await self._woken.wait()

    def note_write(self) -> None:
        self._wrote_at = time.monotonic()
        self._woken.set()

    async def look(self) -> None:
        """Announce what has changed since the last look."""
        async with self._looking:
            try:
                seen, versions = await self._workers.run(self._survey)
            except UserError:
                seen, versions = _NO_STORE, set()
            except Exception:
                logging.getLogger(__name__).exception("the records could not be watched")
                return
            is_news, earlier = self._seen not in (None, seen), self._versions
            self._seen, self._versions = seen, versions
            for event in _events(earlier - versions, versions - earlier) if is_news else ():
                await self.bus.publish(event)
                await self._tell_legacy_client(event)

    @property
    def _is_in_a_run_of_writes(self) -> bool:
        """Whether more writes may follow, which renewing a large cache now would slow down."""
        return len(self._by_row) > LARGE_STORE and time.monotonic() - self._wrote_at < _PAUSE / 2

    def _survey(self, workspace: Workspace) -> tuple[State, set[Version]]:
        # A large store is not swept for edits in place. They show here once a request or a hook finds them.
        cache = workspace.lagging_cache()
        cache = cache if cache and cache.is_current() else workspace.cache()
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
        if session := self.legacy_session:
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
