"""Private files that our processes share, and locks on them. The system frees a dead holder's lock."""

from __future__ import annotations

import marshal
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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


def write_private(path: str, data: bytes) -> None:
    """Write a whole file that only this user can read. Raises OSError."""
    with open(open_private(path, os.O_WRONLY | os.O_TRUNC), "wb") as file:
        file.write(data)


def delete_quietly(path: str) -> None:
    """Delete a file if that can be done. Another process may have done it first."""
    try:
        os.unlink(path)
    except OSError:
        pass


class Locked:
    """`with Locked(path, timeout):` holds the lock for the block."""

    def __init__(self, path: str, timeout: float) -> None:
        self._path = path
        self._timeout = timeout

    def __enter__(self) -> None:
        self._descriptor = lock(self._path, self._timeout)

    def __exit__(self, *exception: object) -> None:
        os.close(self._descriptor)


class LockedState:
    """A file of plain data, which stays locked until `close`. Opening and saving raise OSError.

    fields  What it holds. Empty for a new file, a damaged one, and one of another `version`.
    """

    def __init__(self, path: str, version: int, timeout: float) -> None:
        self._descriptor, self._version, self._stored = lock(path, timeout), version, b""
        self.fields: dict[str, Any] = {}
        try:
            self._stored = os.read(self._descriptor, os.fstat(self._descriptor).st_size)
            its_version, fields = marshal.loads(self._stored)
            if its_version == version:
                self.fields = dict(fields)
        except (OSError, EOFError, ValueError, TypeError):
            pass

    def save(self, fields: dict[str, Any]) -> None:
        data = marshal.dumps((self._version, fields))
        if data != self._stored:
            # `marshal` ignores what follows a value, so a longer earlier state need not be cut off.
            self._stored = b""
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            if os.write(self._descriptor, data) < len(data):
                raise OSError("the disk is full")
            self._stored = data

    def close(self) -> None:
        os.close(self._descriptor)
