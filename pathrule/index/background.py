"""Refreshes a cache for a hook, which must not stall a session: a long build goes to a process of its own."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress

from pathrule.index.refresh import build_in_memory, rebuild
from pathrule.records.layout import RecordFile
from pathrule.runtime.cache import Cache, DamagedCache, cache_file
from pathrule.runtime.locks import Locked

WAIT = 8.0
"""Seconds from the start of a build. After that, hooks answer from what there is without waiting."""
_MOST_IN_A_HOOK = 1000
_RULES_FIRST_FROM = 15_000
_STILL_BUILDING = "the records are still being indexed, so some may not be in force for a moment."


class _TooMany(Exception):
    """More files have changed than a hook should read."""


def cache_for_hook(root: str) -> Cache:
    try:
        return rebuild(root, patience=max(WAIT - _building_for(root), 0), choose=_only_if_few)
    except _TooMany:
        finished = _build_elsewhere(root)
    except TimeoutError:
        finished = False
    try:
        cache = Cache.open(root)
    except DamagedCache:
        # A builder that ended without a cache had no disk to put it on.
        cache = build_in_memory(root, list if finished else lambda files: _rules(files)[:_MOST_IN_A_HOOK])
    if not finished:
        cache.problems.append(_STILL_BUILDING)
    return cache


def _only_if_few(files: list[RecordFile]) -> list[RecordFile]:
    if len(files) > _MOST_IN_A_HOOK:
        raise _TooMany
    return files


def _rules(files: list[RecordFile]) -> list[RecordFile]:
    return [file for file in files if file.type == "rule"]


def _marker(root: str) -> str:
    """The builder keeps this file locked. Its time is when the build began."""
    return f"{cache_file(root)}.building"


def _building_for(root: str) -> float:
    try:
        with Locked(_marker(root), 0):
            return 0
    except TimeoutError:
        return time.time() - os.path.getmtime(_marker(root))
    except OSError:
        return 0


def _build_elsewhere(root: str) -> bool:
    """Returns whether the build ended in time. -P keeps a module in the repository from being imported."""
    from subprocess import DEVNULL, Popen, TimeoutExpired

    command = [sys.executable, "-P", "-m", __name__, root]
    builder = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
    try:
        builder.wait(WAIT)
    except TimeoutExpired:
        return False
    return True


def _build(root: str) -> None:
    """In a very large store, the rules are put in force before the rest is read."""
    with suppress(TimeoutError), Locked(_marker(root), WAIT):
        os.utime(_marker(root))
        cache = rebuild(root, choose=lambda files: _rules(files) if len(files) > _RULES_FIRST_FROM else files)
        if not cache.is_current():
            rebuild(root)


if __name__ == "__main__":
    _build(sys.argv[1])
