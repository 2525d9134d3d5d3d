"""Runs operations in threads, so that one that waits holds up no other request."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import anyio

from pathrule.operations.workspace import Actor, Workspace
from pathrule.runtime.cache import DamagedCache, cache_file
from pathrule.runtime.stdlib import DatabaseError
from pathrule.server.locating import Locator

Result = TypeVar("Result")

_READERS, _WRITERS = 8, 4


class Workers:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        # Limits of their own: the default threads carry stdin and stdout, and writers queue for one lock.
        self._readers, self._writers = anyio.CapacityLimiter(_READERS), anyio.CapacityLimiter(_WRITERS)

    async def run(
        self,
        work: Callable[[Workspace], Result],
        actor: Actor | None = None,
        worktree: str = "",
        *,
        writes: bool = False,
    ) -> Result:
        """A write that has begun is finished, even if the client leaves."""

        def in_workspace() -> Result:
            workspace = self._locator.workspace(actor, worktree)
            try:
                return work(workspace)
            except (DamagedCache, DatabaseError):
                # Damage deep in the file shows only now, and a client may have no hook to mend it.
                with suppress(FileNotFoundError):
                    os.unlink(cache_file(workspace.root))
                return work(workspace)

        limiter = self._writers if writes else self._readers
        return await anyio.to_thread.run_sync(in_workspace, abandon_on_cancel=not writes, limiter=limiter)
