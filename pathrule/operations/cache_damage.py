"""Recovers from damage deep in the cache's file, which shows only when an operation reads that part."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pathrule.cache.reader import DAMAGE, cache_file

Result = TypeVar("Result")


def discard_cache(root: str) -> None:
    """Delete the cache. The next operation builds it anew."""
    with suppress(FileNotFoundError):
        os.unlink(cache_file(root))


def despite_damage(root: str, work: Callable[[], Result]) -> Result:
    """Do the work, and if it meets damage, again with a new cache."""
    try:
        return work()
    except DAMAGE:
        discard_cache(root)
        return work()
