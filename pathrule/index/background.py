"""Refreshes a cache for a hook, which must not stall a session: a long build goes to a process of its own."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from pathrule.base.locks import Locked
from pathrule.base.request import current_request, time_left
from pathrule.cache.reader import Cache, DamagedCache, cache_file
from pathrule.clients.events import BEFORE, Event
from pathrule.index.refresh import Chooser, build_in_memory, rebuild
from pathrule.index.survey import git_is_busy
from pathrule.records.layout import RecordFile

if TYPE_CHECKING:
    from subprocess import Popen

WAIT = 8.0
"""Seconds from the start of a build. After that, hooks answer from what there is without waiting."""
RULES_FIRST_ABOVE = 15_000
"""A build of more files than this outlasts WAIT, so it publishes the rules before it reads the rest."""
_MOST_IN_A_HOOK = 1000
_MOST_WITHOUT_A_BUILDER = 10_000
"""Reading more could outlast the client's timeout, and then not even the notice would arrive."""
_STILL_BUILDING = "the records are still being indexed, so some may not be in force for a moment."
_TOO_MANY_FOR_MEMORY = "there are too many records to read without a cache, so some are not in force."


class _TooMany(Exception):
    """More files have changed than a hook should read."""


def cache_for_hook(root: str, event: Event) -> Cache:
    """Return the current cache or, if its build takes too long, a stand-in that carries a notice."""
    with suppress(TimeoutError):
        return _rebuild_in_time(root)
    return _stand_in(root, event)


def _rebuild_in_time(root: str) -> Cache:
    """Rebuild here if few files changed, and else wait for a builder.

    Raises TimeoutError once all its waits together pass WAIT, or the call's deadline.
    """
    deadline = time.monotonic() + min(WAIT - _building_for(root), time_left())

    def rebuild_here(choose: Chooser) -> Cache:
        timeout = max(deadline - time.monotonic(), 0)
        return rebuild(root, timeout=timeout, choose=choose, without_disk=_in_memory)

    with suppress(_TooMany):
        return rebuild_here(_only_if_few)
    from subprocess import TimeoutExpired

    try:
        _start_builder(root).wait(max(deadline - time.monotonic(), 0))
    except TimeoutExpired:
        raise TimeoutError from None
    if (cache := _on_disk(root)) and cache.is_current():
        return cache
    # The builder was killed or had no disk, or the files have changed again.
    if (cache := rebuild_here(_as_many_as_fit)).is_partial and _TOO_MANY_FOR_MEMORY not in cache.problems:
        cache.problems.append(_STILL_BUILDING)
    return cache


def _in_memory(root: str) -> Cache:
    """Return a cache for this call alone, where none can be written."""
    if (cache := build_in_memory(root, _as_many_as_fit)).is_partial:
        cache.problems.append(_TOO_MANY_FOR_MEMORY)
    return cache


def _stand_in(root: str, event: Event) -> Cache:
    """Return the cache on disk if it will do, and else one in memory of the rules alone.

    A verdict needs the rules as they are now. A partial cache has them, and an earlier one may not.
    While git is rewriting the files, though, the earlier cache is the better guess.
    """
    cache = _on_disk(root)
    if not cache or (event.kind == BEFORE and not cache.is_partial and not git_is_busy(root)):
        cache = build_in_memory(root, _as_many_as_fit, only="rule")
    cache.problems.append(_STILL_BUILDING)
    return cache


def _on_disk(root: str) -> Cache | None:
    try:
        return Cache.open(root)
    except DamagedCache:
        return None


def _only_if_few(files: list[RecordFile]) -> list[RecordFile]:
    if len(files) > _MOST_IN_A_HOOK:
        raise _TooMany
    return files


def _as_many_as_fit(files: list[RecordFile]) -> list[RecordFile]:
    """Return the files that a hook reads when no builder will, the rules before all others."""
    return sorted(files, key=lambda file: file.type != "rule")[:_MOST_WITHOUT_A_BUILDER]


def _marker(root: str) -> str:
    """Return the file that the builder keeps locked. Its time is when the build began."""
    return f"{cache_file(root)}.building"


def _building_for(root: str) -> float:
    """Return for how many seconds a builder has been at work, or 0 if none is."""
    try:
        with Locked(_marker(root), 0):
            return 0
    except TimeoutError:
        return time.time() - os.path.getmtime(_marker(root))
    except OSError:
        return 0


def _start_builder(root: str) -> Popen[bytes]:
    """Start a build in a process of its own. Like this one, it looks at a project's modules last."""
    from subprocess import DEVNULL, Popen

    command = [sys.executable, "-P", "-m", __name__, root]
    return Popen(
        command,
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
        env={**current_request().environment, "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
    )


def _build(root: str) -> None:
    with suppress(OSError), Locked(_marker(root), WAIT):
        os.utime(_marker(root))
        if rebuild(root, choose=_rules_first, without_disk=_give_up).is_partial:
            rebuild(root, without_disk=_give_up)


def _rules_first(files: list[RecordFile]) -> list[RecordFile]:
    return [file for file in files if file.type == "rule"] if len(files) > RULES_FIRST_ABOVE else files


def _give_up(root: str) -> Cache:
    """End the builder where the cache cannot be written: one in its memory would serve nobody."""
    raise SystemExit


if __name__ == "__main__":
    _build(sys.argv[1])
