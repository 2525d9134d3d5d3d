"""A pack in a folder on this machine."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from functools import partial

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.packs.fetching.files import (
    MAX_BYTES,
    Member,
    PackFile,
    belongs,
    pack_files,
    require_within_limits,
)
from pathrule.records.files import is_executable, is_inside, read_limited


def read(path: str, folder: str) -> dict[str, PackFile]:
    top = os.path.join(path, folder)
    if not os.path.isdir(top) or not is_inside(top, path):
        raise UserError(f"there is no folder {os.path.normpath(top)}, or a link leads out of the source")
    members = {}
    for name, member in _members(top):
        members[name] = member
        require_within_limits(len(members), 0)
    return pack_files(members, "")


def _members(top: str) -> Iterator[tuple[str, Member]]:
    """The files below a folder that may belong to a pack.

    Only the folders that a pack can have are entered, and no link is followed.
    """
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        with os.scandir(os.path.join(top, prefix)) as entries:
            for entry in entries:
                name, status = prefix + entry.name, entry.stat(follow_symlinks=False)
                if name != STORE and not belongs(name.removeprefix(f"{STORE}/")):
                    continue
                if stat.S_ISDIR(status.st_mode) and is_inside(entry.path, top):
                    waiting.append(f"{name}/")
                    continue
                content, mode = partial(read_limited, entry.path, MAX_BYTES), status.st_mode
                yield name, Member(status.st_size, content, is_executable(mode), stat.S_ISREG(mode))
