"""What agents said of records, summed up in one small file so that the hook need not read the log."""

from __future__ import annotations

import os

from pathrule.activity.log import activity_folder
from pathrule.base.locks import Locked, write_private
from pathrule.base.stdlib import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pathrule.cache.record import CachedRecord

MOST_REMEMBERED = 200

_STEPS = {"helped": 1, "wrong": -3}
_LOWEST, _HIGHEST = -6, 3
_FACTOR_A_STEP = 1.1
_TIMEOUT = 2.0


class Feedback:
    """The standing of each record that agents have judged.

    It belongs to one version, so a corrected record starts afresh.
    """

    def __init__(self, workspace_key: str) -> None:
        self.standing = _read(_file(workspace_key))

    def weight(self, entry: CachedRecord) -> float:
        """Return the factor for a record's score. It is 1 for all but memories."""
        standing = self.standing.get(f"{entry.id} {entry.version}", 0) if entry.type == "memory" else 0
        return _FACTOR_A_STEP ** min(max(standing, _LOWEST), _HIGHEST)


def remember_feedback(workspace_key: str, opinions: Iterable[tuple[str, str, str]]) -> None:
    """Store opinions, each an id, a version, and `helped` or `wrong`. Raises OSError."""
    file = _file(workspace_key)
    with Locked(f"{file}.lock", _TIMEOUT):
        standing = _read(file)
        for record_id, version, opinion in opinions:
            key = f"{record_id} {version}"
            standing[key] = min(max(standing.pop(key, 0) + _STEPS[opinion], _LOWEST), _HIGHEST)
        write_private(f"{file}.new", to_json(dict(list(standing.items())[-MOST_REMEMBERED:])).encode())
        os.replace(f"{file}.new", file)


def _file(workspace_key: str) -> str:
    return os.path.join(activity_folder(workspace_key), "feedback.json")


def _read(file: str) -> dict[str, int]:
    try:
        with open(file, "rb") as stream:
            return {key: int(value) for key, value in from_json(stream.read().decode()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
