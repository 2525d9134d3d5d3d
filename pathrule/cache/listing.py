"""Lists the files below a folder, entering only the folders that a record's scope reaches."""

from __future__ import annotations

import os

from pathrule.cache.trees import RepoPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.cache.record import CachedRecord


class TooManyFiles(Exception):
    """A listing passed its limit."""


def files_in_scope(
    rules: list[CachedRecord], repo_path: RepoPath, source: str, most: int
) -> Iterator[tuple[str, list[CachedRecord]]]:
    """Each file below the folder `source` that a rule would cover if that folder stood at `repo_path`."""
    waiting = [("", rules)] if rules else []
    while waiting:
        folder, reaching = waiting.pop()
        for found in _listing(os.path.join(source, folder)):
            most -= 1
            if most < 0:
                raise TooManyFiles
            relative = folder + found.name
            parts = repo_path.parts + repo_path.tree.cache.parts(relative)
            if not found.is_dir(follow_symlinks=False):
                if covering := [rule for rule in reaching if rule.covers(parts)]:
                    yield relative, covering
            elif deeper := [rule for rule in reaching if rule.reaches_below(parts)]:
                waiting.append((relative + "/", deeper))


def _listing(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted((item for item in found if item.name != ".git"), key=lambda item: item.name)
    except OSError:
        return []
