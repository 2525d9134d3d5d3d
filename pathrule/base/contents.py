"""The bytes that git stores for a file: from a commit, or from the disk."""

from __future__ import annotations

import os

from pathrule.base.git import git, git_fields
from pathrule.base.text import UNKNOWN

MOST_BYTES = 8 * 2**20
UNREAD = UNKNOWN.encode()
"""The content of a file that exists, but is too large, special or unreadable."""
_PER_CALL = 150
"""Keeps a command line within what Windows allows."""


def read_blobs(root: str, commit: str, paths: list[str]) -> dict[str, bytes]:
    """The content of those paths that are files in the commit (or tree), with few calls to git."""
    contents: dict[str, bytes] = {}
    for start in range(0, len(paths) if commit else 0, _PER_CALL):
        wanted = [f":(literal){path}" for path in paths[start : start + _PER_CALL]]
        small = []
        for line in git_fields(root, "ls-tree", "-z", "--long", commit, "--", *wanted):
            facts, _, path = line.partition("\t")
            _, kind, name, length = facts.split()
            if kind == "blob":
                contents[path] = UNREAD
                small += [(path, name, int(length))] if int(length) <= MOST_BYTES else []
        names = dict.fromkeys(name for _, name, _ in small)
        data, offset = git(root, "show", *names) if names else b"", 0
        shown: dict[str, bytes] = {}
        for path, name, size in small:
            if name not in shown:
                shown[name], offset = data[offset : offset + size], offset + size
            contents[path] = shown[name]
    return contents


def read_file(path: str) -> bytes | None:
    """Return the bytes that git would store for a file, or None where there is no file.

    A link's content is the path that it holds.
    """
    try:
        if os.path.islink(path):
            return os.fsencode(os.readlink(path))
        if os.path.isdir(path) or not os.path.exists(path):
            return None
        if not os.path.isfile(path) or os.path.getsize(path) > MOST_BYTES:
            return UNREAD
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return UNREAD
