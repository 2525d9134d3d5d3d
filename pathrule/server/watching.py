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
from pathrule.index.refresh import LARGE_STORE, SWEEP_INTERVAL
from pathrule.server.resources import TREE, record_uri
from pathrule.server.workers import Workers
from pathrule.workspace import Workspace, visible

_PAUSE = SWEEP_INTERVAL / 2
"""Short enough that a request never has to sweep a large store itself."""
_IDLE_PAUSE = 15.0
"""For a large store, whose sweep would otherwise keep a forgotten server busy."""
_IDLE_AFTER = 120.0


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
        self._called_at = time.monotonic()
        self._woken = anyio.Event()
        self._looking = anyio.Lock()

    async def run(self) -> None:
        while True:
            self._woken = anyio.Event()
            await self.look()
            with anyio.move_on_after(_IDLE_PAUSE if self._is_resting else _PAUSE):
                await self._woken.wait()

    def note_request(self, *, wrote: bool = False) -> None:
        if wrote or self._is_resting:
            self._woken.set()
        self._called_at = time.monotonic()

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
    def _is_resting(self) -> bool:
        return len(self._versions) > LARGE_STORE and time.monotonic() - self._called_at > _IDLE_AFTER

    def _survey(self, workspace: Workspace) -> tuple[State, set[Version]]:
        cache = workspace.cache(thorough=True)
        state = cache.root, cache.generation
        if state == self._seen:
            return state, self._versions
        entries = visible(workspace, cache.entries())
        return state, {Version(each.id, each.version, each.type, each.title, each.status) for each in entries}

    async def _tell_legacy_client(self, event: ServerEvent) -> None:
        if session := self.legacy_session:
            with suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
                if isinstance(event, ResourcesListChanged):
                    await session.send_resource_list_changed()
                elif isinstance(event, PromptsListChanged):
                    await session.send_prompt_list_changed()
                elif isinstance(event, ResourceUpdated) and event.uri in self.legacy_uris:
                    await session.send_resource_updated(event.uri)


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
