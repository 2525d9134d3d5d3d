"""Puts a whole record on disk, or takes it off. A skill's folder appears and goes in one step."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator

from pathrule.base.errors import UserError
from pathrule.records.files import sync_folder, temporary_name, write_atomically
from pathrule.records.model import Record


def place_of(record: Record) -> str:
    """Return a record's file or, for a skill, its folder."""
    return os.path.dirname(record.file) if record.type == "skill" else record.file


def require_vacant(record: Record) -> None:
    if os.path.lexists(place := place_of(record)):
        raise UserError(f"{place} exists already, and is never overwritten; move it, or choose another id")


@contextlib.contextmanager
def placed(record: Record, data: bytes, origin: Record | None = None) -> Iterator[str]:
    """Save a record where there is none, with the permissions and supporting files of `origin`.

    The block gets the path that a skill's main file has until it ends, to add more files beside it.
    """
    require_vacant(record)
    if record.type != "skill":
        _write_like(origin, record.file, data)
        yield record.file
        return
    folder, name = os.path.split(record.file)
    draft = temporary_name(os.path.dirname(folder))
    try:
        if origin:
            shutil.copytree(place_of(origin), draft, symlinks=True, copy_function=copy_file)
            os.unlink(os.path.join(draft, os.path.basename(origin.file)))
        _write_like(origin, os.path.join(draft, name), data)
        yield os.path.join(draft, name)
        os.rename(draft, folder)
        sync_folder(os.path.dirname(folder))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write_like(origin: Record | None, file: str, data: bytes) -> None:
    if origin is None:
        write_atomically(file, data)
    else:
        write_atomically(file, data, mode=0o600)
        with contextlib.suppress(OSError):  # Some disks have no permissions.
            shutil.copymode(origin.file, file)


def copy_record(origin: Record, copy: Record, data: bytes) -> None:
    with placed(copy, data, origin):
        pass


def delete_record(record: Record) -> None:
    """Delete a record's file or folder. Of a link, only the link goes."""
    place = place_of(record)
    if record.type != "skill" or os.path.islink(place):
        os.unlink(place)
    else:
        doomed = temporary_name(os.path.dirname(place))
        os.rename(place, doomed)
        shutil.rmtree(doomed, ignore_errors=True)
    sync_folder(os.path.dirname(place))


def copy_file(source: str, target: str) -> None:
    """Copy a regular file durably. Any other kind is skipped."""
    status = os.stat(source)
    if stat.S_ISREG(status.st_mode):
        with open(source, "rb") as file:
            write_atomically(target, file.read(), mode=stat.S_IMODE(status.st_mode))
