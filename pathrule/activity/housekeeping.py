"""Clears away pathrule's own files when they are too old or too many."""

from __future__ import annotations

import os
import stat
import time

from pathrule.base.locks import delete_quietly, open_private
from pathrule.base.places import cache_folder, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

_DAY = 24 * 3600
_DAYS_KEPT = {
    "pending": 1,
    "permits": 1,
    "background": 7,
    "copies": 7,
    "kept": 14,
    "reports": 14,
    "sessions": 30,
}
_CACHE_DAYS = 60
_BLOCK_BYTES = 4096


def tidy() -> None:
    """Delete the state and cache files that are past their age. It does so at most once a day."""
    state, now = state_folder(), time.time()
    marker = os.path.join(state, "tidied")
    try:
        if os.path.exists(marker) and now - os.path.getmtime(marker) < _DAY:
            return
        os.close(open_private(marker, os.O_WRONLY))
        os.utime(marker)
    except OSError:
        return
    for name, days in _DAYS_KEPT.items():
        for folder, _, _ in os.walk(os.path.join(state, name)):
            _delete_older(folder, now - days * _DAY)
    _delete_older(cache_folder(), now - _CACHE_DAYS * _DAY)


def trim(folder: str, most_bytes: int, needed: Container[str] = ()) -> None:
    """Delete a folder's oldest files until those whose names are not `needed` fit in `most_bytes`."""
    for _, size, file in sorted(_files(folder, needed), reverse=True):
        most_bytes -= max(size, _BLOCK_BYTES)
        if most_bytes < 0:
            delete_quietly(file)


def _delete_older(folder: str, moment: float) -> None:
    for changed, _, file in _files(folder):
        if changed < moment:
            delete_quietly(file)


def _files(folder: str, but: Container[str] = ()) -> list[tuple[float, int, str]]:
    """The ctime, size and path of each file. A link to a cache file shares that file's mtime."""
    files = []
    try:
        names = [name for name in os.listdir(folder) if name not in but]
    except OSError:
        return []
    for file in (os.path.join(folder, name) for name in names):
        try:
            status = os.lstat(file)
        except OSError:
            continue
        files += [(status.st_ctime, status.st_size, file)] if stat.S_ISREG(status.st_mode) else []
    return files
