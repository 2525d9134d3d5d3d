"""Waits for a sign that the records have changed.

Polling needs no limit of the system's, and works on every disk. It compares a few stamps in one thread, which
costs a fraction of waking the event loop or opening the cache.
"""

from __future__ import annotations

import os
import threading
import time

from pathrule.base.places import STORE
from pathrule.base.stamps import stat_fingerprint
from pathrule.cache.reader import Cache, cache_file
from pathrule.index.refresh import LARGE_STORE
from pathrule.records.store import is_being_written
from pathrule.server.locating import Locator

_PAUSE = 1.0
_LULL, _MOST_LULLS = 0.2, 25


class Signs:
    """The stamps of the paths that change when a repository's records do."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._stamps = {
            path: stat_fingerprint(path) for path in (os.path.join(root, STORE), cache_file(root))
        }

    def add(self, cache: Cache) -> None:
        """Add a cache's stamps. In a large store, an edit in place shows once a call or hook finds it."""
        self._stamps |= cache.watched
        if cache.record_count <= LARGE_STORE:
            self._stamps |= {path: stamp for path, (stamp, *_) in cache.part("files").items()}

    def now(self) -> list[int]:
        return list(map(stat_fingerprint, self._stamps))

    def have_changed(self) -> bool:
        return self.now() != list(self._stamps.values())


class Poller:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._woken = threading.Event()

    def signs(self) -> Signs:
        return Signs(self._locator.home())

    def wake(self) -> None:
        self._woken.set()

    def wait(self, signs: Signs | None, polls: bool) -> None:
        """Block until it is woken or, if it `polls`, until the signs change. Without any, a pause will do."""
        while not self._woken.wait(_PAUSE if polls else None):
            if not signs or signs.have_changed() or signs.root != self._locator.home():
                break
        self._woken.clear()
        if signs:
            self._wait_for_a_lull(signs)

    def _wait_for_a_lull(self, signs: Signs) -> None:
        """Let a run of writes end, whichever processes make them. Renewing the cache would slow them down."""
        for _ in range(_MOST_LULLS):
            before = signs.now()
            time.sleep(_LULL)
            if not (self._woken.is_set() or is_being_written()) and signs.now() == before:
                return
            self._woken.clear()
