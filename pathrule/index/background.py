"""Refreshes a cache for a hook, which must not stall a session: a long build goes to a process of its own."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from pathrule.base.locks import Locked
from pathrule.base.places import STORE
from pathrule.base.request import current_request
from pathrule.cache.reader import Cache, DamagedCache, cache_file
from pathrule.clients.events import BEFORE, Event
from pathrule.index.refresh import rebuild
from pathrule.index.survey import git_is_busy
from pathrule.records.layout import LayerFolder, RecordFile

if TYPE_CHECKING:
    from subprocess import Popen

WAIT = 8.0
"""Seconds from the start of a build. After that, hooks answer from what there is without waiting."""
HUGE_STORE = 15_000
"""With more files than this, a first build takes too long for any hook to wait for it."""
_WAIT_FOR_AN_UPDATE = 3.0
_MOST_IN_A_HOOK = 1000
_STILL_BUILDING = "the records are still being indexed, so some may not be in force for a moment."


class _TooMany(Exception):
    """More files have changed than a hook should read."""


def cache_for_hook(root: str, event: Event) -> Cache:
    try:
        cache = _unless_slow(root, event) if _is_huge(root) else _with_patience(root)
    except TimeoutError:
        cache = None
    return cache or _meanwhile(root, event)


def _with_patience(root: str) -> Cache | None:
    with suppress(_TooMany):
        return rebuild(root, timeout=max(WAIT - _building_for(root), 0), choose=_only_if_few)
    from subprocess import TimeoutExpired

    try:
        _start_builder(root).wait(WAIT)
    except TimeoutExpired:
        return None
    cache = _on_disk(root)
    # A builder that ended without a cache had no disk to put it on.
    return cache if cache and cache.is_current() else rebuild(root, timeout=WAIT)


def _unless_slow(root: str, event: Event) -> Cache | None:
    if _building_for(root):
        return None
    if _on_disk(root):
        with suppress(_TooMany):
            return rebuild(
                root,
                timeout=_WAIT_FOR_AN_UPDATE,
                choose=_only_if_few,
                without_disk=lambda root: _provisional(root, event),
            )
    _start_builder(root)
    return None


def _meanwhile(root: str, event: Event) -> Cache:
    """A verdict needs the rules as they are now. A partial cache has them, and an earlier one may not.

    While git is rewriting the files, though, the earlier cache is the better guess.
    """
    cache = _on_disk(root)
    if not cache or (event.kind == BEFORE and not cache.is_partial and not git_is_busy(root)):
        cache = _provisional(root, event)
    cache.problems.append(_STILL_BUILDING)
    return cache


def _provisional(root: str, event: Event) -> Cache:
    from pathrule.index.provisional import provisional_cache

    return provisional_cache(root, event, _MOST_IN_A_HOOK)


def _on_disk(root: str) -> Cache | None:
    try:
        return Cache.open(root)
    except DamagedCache:
        return None


def _is_huge(root: str) -> bool:
    """Names are far quicker to count than files are to survey."""
    store = os.path.join(root, STORE)
    if not LayerFolder("team", store).may_reach(store):
        return False
    count = 0
    for _, _, names in os.walk(store):
        count += len(names)
        if count > HUGE_STORE:
            return True
    return False


def _only_if_few(files: list[RecordFile]) -> list[RecordFile]:
    if len(files) > _MOST_IN_A_HOOK:
        raise _TooMany
    return files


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


def _start_builder(root: str) -> Popen[bytes]:
    """-P keeps a module in the repository from being imported."""
    from subprocess import DEVNULL, Popen

    command = [sys.executable, "-P", "-m", __name__, root]
    return Popen(
        command,
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
        env=current_request().environment,
    )


def _build(root: str) -> None:
    with suppress(OSError), Locked(_marker(root), WAIT):
        os.utime(_marker(root))
        if rebuild(root, choose=_rules_first, without_disk=_give_up).is_partial:
            rebuild(root, without_disk=_give_up)


def _rules_first(files: list[RecordFile]) -> list[RecordFile]:
    return [file for file in files if file.type == "rule"] if len(files) > HUGE_STORE else files


def _give_up(root: str) -> Cache:
    """A cache in the builder's memory would serve nobody."""
    raise SystemExit


if __name__ == "__main__":
    _build(sys.argv[1])
