"""Reading a file within a limit, and replacing one so that nobody ever sees half of it."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import sys
import time
from collections.abc import Iterable

_WINDOWS_RETRIES = (0.01, 0.05, 0.2, 0.5)


def read_limited(path: str | os.PathLike[str], limit: int) -> bytes:
    """A regular file's bytes. Raises OSError for any other kind of file, and past `limit` bytes."""
    flags = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
    with open(path, "rb", buffering=0, opener=lambda name, _: os.open(name, flags)) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file", os.fspath(path))
        if status.st_size > limit:
            raise OSError(errno.EFBIG, f"it is larger than the limit of {limit:,} bytes", os.fspath(path))
        return file.readall()


def is_executable(mode: int) -> bool:
    return bool(mode & stat.S_IXUSR)


def is_inside(path: str, folder: str) -> bool:
    """Whether a path, with its links resolved, is this folder or lies below it."""
    inner, outer = (os.path.normcase(os.path.join(os.path.realpath(each), "")) for each in (path, folder))
    return inner.startswith(outer)


def write_atomically(path: str | os.PathLike[str], data: bytes, *, mode: int = 0o666) -> None:
    """Give a file this content, all at once and durably. Missing folders are made.

    A link stays a link, and its target is replaced: callers that do not trust it check `is_inside`.
    A file keeps its permissions; a new one gets `mode`, less the umask.
    """
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    os.makedirs(folder, exist_ok=True)
    temporary = temporary_name(folder)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        replace_file(temporary, target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        raise
    sync_folder(folder)


def temporary_name(folder: str) -> str:
    """Return a unique name in the folder, hidden so that it is never taken for a record."""
    return os.path.join(folder, f".pathrule-{os.urandom(8).hex()}.tmp")


def clear_leftovers(folders: Iterable[str]) -> None:
    """Delete what killed writers left under a temporary name. Call it where no other writer is at work."""
    import re
    import shutil

    for folder in set(folders):
        with contextlib.suppress(OSError):
            for name in [name for name in os.listdir(folder) if name.endswith(".tmp")]:
                if re.fullmatch(r"\.pathrule-[0-9a-f]{16}\.tmp", name):
                    path = os.path.join(folder, name)
                    with contextlib.suppress(OSError):
                        shutil.rmtree(path) if os.path.isdir(path) else os.unlink(path)


def sync_folder(folder: str) -> None:
    """Make a rename survive a power cut. Windows and some network disks cannot, and need not."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(source: str, target: str) -> None:
    """Do `os.replace`, with retries: Windows refuses while a reader or a scanner has the target open."""
    for pause in _WINDOWS_RETRIES if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)
