"""Runs operations in threads, so that one that waits holds up no other request."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import anyio

from pathrule.operations.cache_damage import despite_damage
from pathrule.server.locating import Locator
from pathrule.workspace import Actor, Workspace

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
        """Do some work on the workspace, in a thread.

        A write that has begun is finished, even if the client leaves.
        """

        def in_workspace() -> Result:
            workspace = self._locator.workspace(actor, worktree)
            workspace.is_watched = not worktree
            return despite_damage(workspace.root, lambda: work(workspace))

        limiter = self._writers if writes else self._readers
        return await anyio.to_thread.run_sync(in_workspace, abandon_on_cancel=not writes, limiter=limiter)
