"""Reads many files of a commit with few calls to git."""

from __future__ import annotations

from pathrule.runtime.git import git, git_fields

MOST_BYTES = 8 * 2**20
_PER_CALL = 150
"""Keeps a command line within what Windows allows."""


def read_blobs(root: str, commit: str, paths: list[str]) -> dict[str, bytes | None]:
    """The content of those paths that are files in the commit (or tree); None for one that is too large."""
    contents: dict[str, bytes | None] = {}
    for start in range(0, len(paths) if commit else 0, _PER_CALL):
        wanted = [f":(literal){path}" for path in paths[start : start + _PER_CALL]]
        small = []
        for line in git_fields(root, "ls-tree", "-z", "--long", commit, "--", *wanted):
            facts, _, path = line.partition("\t")
            _, kind, name, length = facts.split()
            if kind == "blob":
                contents[path] = None
                small += [(path, name, int(length))] if int(length) <= MOST_BYTES else []
        names = dict.fromkeys(name for _, name, _ in small)
        data, offset = git(root, "show", *names) if names else b"", 0
        shown: dict[str, bytes] = {}
        for path, name, size in small:
            if name not in shown:
                shown[name], offset = data[offset : offset + size], offset + size
            contents[path] = shown[name]
    return contents
