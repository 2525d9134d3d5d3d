"""A lock between processes. The system releases it when its holder dies."""

from __future__ import annotations

import os
import sys
import time

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


_LONGEST_PAUSE = 0.02


def lock(path: str, timeout: float) -> int:
    """Open `path`, creating it and its folder, and lock it. Closing the descriptor unlocks it.

    Raises TimeoutError (an OSError) when another holder keeps it for over `timeout` seconds.
    """
    descriptor = open_private(path, os.O_RDWR)
    deadline, pause = time.monotonic() + timeout, 0.0005
    try:
        while True:
            try:
                _take(descriptor)
                return descriptor
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    raise TimeoutError(f"another process holds {path}") from None
            time.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE)
    except BaseException:
        os.close(descriptor)
        raise


def open_private(path: str, flags: int) -> int:
    """Open a file that only this user can read, creating it and its folder."""
    flags |= os.O_CREAT | getattr(os, "O_BINARY", 0)
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        return os.open(path, flags, 0o600)


class Locked:
    """`with Locked(path, timeout):` holds the lock for the block."""

    def __init__(self, path: str, timeout: float) -> None:
        self._path = path
        self._timeout = timeout

    def __enter__(self) -> None:
        self._descriptor = lock(self._path, self._timeout)

    def __exit__(self, *exception: object) -> None:
        os.close(self._descriptor)
