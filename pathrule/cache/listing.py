"""Lists the files below a folder, entering only the folders that a record's scope reaches."""

from __future__ import annotations

import os

from pathrule.base.globs import LastNames, fold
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
    cache = repo_path.tree.cache
    last_names = LastNames(pattern for rule in rules for pattern in rule.patterns)
    waiting = [("", repo_path.parts, rules)] if rules else []
    while waiting:
        folder, above, reaching = waiting.pop()
        listed = _listing(os.path.join(source, folder))
        items, most = listed[:most], most - len(listed)
        names = fold("/".join([item.name for item in items]), cache.ignores_case)
        if not last_names.may_be_in(names) and not any(rule.covers(above) for rule in reaching):
            items = [item for item in items if item.is_dir(follow_symlinks=False)]
        for found in items:
            parts = (*above, fold(found.name, cache.ignores_case))
            if not found.is_dir(follow_symlinks=False):
                if covering := [rule for rule in reaching if rule.covers(parts)]:
                    yield folder + found.name, covering
            elif deeper := [rule for rule in reaching if rule.reaches_below(parts)]:
                waiting.append((f"{folder}{found.name}/", parts, deeper))
        if most < 0:
            raise TooManyFiles


def _listing(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted([item for item in found if item.name != ".git"], key=lambda item: item.name)
    except OSError:
        return []
