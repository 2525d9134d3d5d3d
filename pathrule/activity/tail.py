"""Reads whole lines from a log that others append to and rotate, without a lock."""

from __future__ import annotations

import os
from contextlib import suppress


class Tail:
    """Reads whole lines from a log that others append to and rotate, without a lock.

    Holds no file open between reads, since on Windows that would stop the rotation.
    """

    def __init__(self, files: tuple[str, str]) -> None:
        self._files = files
        self._offsets: dict[int, int] = {}
        """How far each file has been read, by its inode, which it keeps when it becomes the older one."""

    def new_lines(self) -> list[bytes]:
        """The complete lines since the last call, oldest first."""
        chunks: list[bytes] = []
        offsets: dict[int, int] = {}
        # The current file comes first: if it is rotated meanwhile, it is met twice rather than never.
        for path in reversed(self._files):
            with suppress(FileNotFoundError), open(path, "rb") as file:
                status = os.fstat(file.fileno())
                if status.st_ino not in offsets:
                    start = self._offsets.get(status.st_ino, 0)
                    start = file.seek(start if start <= status.st_size else 0)
                    whole, newline, _ = file.read().rpartition(b"\n")
                    chunks.append(whole)
                    offsets[status.st_ino] = start + len(whole) + len(newline)
        self._offsets = offsets
        return [line for chunk in reversed(chunks) for line in chunk.split(b"\n") if line]
