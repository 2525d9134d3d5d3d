"""Reads the waivers of `pathrule waive`, each of which lifts a rule in one work tree for a while.

They are a JSON list in the user's state folder, where a clone cannot plant one and CI has none.
"""

from __future__ import annotations

import time

from pathrule.base.globs import covers, fold, translate
from pathrule.base.stdlib import from_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from pathrule.cache.reader import Cache

    class StoredWaiver(TypedDict):
        rule: str
        path: str
        """A scope; `.` for the whole work tree."""
        until: float
        reason: str
        by: str


_TYPES = {"rule": str, "path": str, "until": (int, float), "reason": str, "by": str}
_LATEST = 2**32


def in_force(text: str) -> list[StoredWaiver]:
    """The waivers in a file's text that have not ended. What is damaged lifts nothing."""
    try:
        return [
            each
            for each in from_json(text)
            if all(isinstance(each[key], kind) for key, kind in _TYPES.items())  # type: ignore[arg-type]
            and time.time() < each["until"] < _LATEST
        ]
    except (ValueError, TypeError, LookupError, RecursionError):
        return []


def cover_all(scopes: Iterable[str], paths: Iterable[str], cache: Cache) -> bool:
    """Whether each of the paths is in one of the scopes."""
    patterns = [pattern for scope in scopes for pattern in translate(fold(scope, cache.ignores_case))]
    return all(any(covers(pattern, cache.parts(path)) for pattern in patterns) for path in paths)
