"""Telling from `stat` alone whether a file or folder has changed."""

from __future__ import annotations

import os
import time

ABSENT = 1
UNSETTLED = 0
"""Stored for a file so new that it could change again within one tick of the clock. It equals no stamp."""

TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


def stat_fingerprint(path: str, *, follows: bool = True) -> int:
    """Return a number, the path's stamp, that changes whenever the path does. ABSENT if it is missing."""
    try:
        return stamp_of(os.stat(path, follow_symlinks=follows))
    except (OSError, ValueError):
        return ABSENT


def stamp_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def is_settled(status: os.stat_result, now_ns: int = 0) -> bool:
    """Whether the file is old enough that a change from now on would alter its stamp."""
    now_ns = now_ns or time.time_ns()
    tick = TICK_NS if status.st_mtime_ns % 1_000_000_000 else _COARSE_TICK_NS
    return abs(now_ns - status.st_ctime_ns) >= tick and abs(now_ns - status.st_mtime_ns) >= tick


def settled_stamp(status: os.stat_result | None, now_ns: int) -> int:
    """The stamp to store for a file that is read after `now_ns`."""
    if status is None:
        return ABSENT
    return stamp_of(status) if is_settled(status, now_ns) else UNSETTLED


def all_unchanged(folder: str, names: list[str], stamps: list[int]) -> bool:
    """Whether many files of one folder still have their stamps. The folder is looked up only once."""
    if os.stat not in os.supports_dir_fd:
        return [stat_fingerprint(os.path.join(folder, name)) for name in names] == stamps
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError:
        return False
    try:
        return [stamp_of(os.stat(name, dir_fd=descriptor)) for name in names] == stamps
    except OSError:
        return False
    finally:
        os.close(descriptor)
