"""Warns of a strict rule that guards less than its author probably thinks."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from functools import lru_cache

from pathrule.base.git import LIST_UNTRACKED, GitError, files_matching, git_fields
from pathrule.base.globs import has_wildcard
from pathrule.cache.record import CachedRecord
from pathrule.records.model import WHOLE_REPOSITORY, Record
from pathrule.records.scopes import is_within
from pathrule.records.strength import is_binding
from pathrule.workspace import Workspace


def scope_hints(workspace: Workspace, old: Record | None, new: Record) -> list[str]:
    if not is_binding(new) or (old and is_binding(old) and old.paths == new.paths):
        return []
    return deeper_namesakes(workspace, new)


def deeper_namesakes(workspace: Workspace, rule: Record | CachedRecord) -> list[str]:
    """A hint for each plain name in the scope, such as `.env`, that also exists deeper in the tree."""
    names = [path for path in rule.paths if "/" not in path and not has_wildcard(path)]
    hints = []
    for name in names if WHOLE_REPOSITORY not in names else ():
        deeper = _deeper_paths(workspace).get(name, ())
        if missed := next((path for path in deeper if not is_within(path, rule.paths + rule.exclude)), None):
            hints.append(f"{name} means only the one at the root; to cover {missed} too, use **/{name}")
    return hints


@lru_cache(maxsize=1)  # One operation may ask for thousands of rules.
def _deeper_paths(workspace: Workspace) -> dict[str, list[str]]:
    """The files and folders below the top, by name. Ignored files count, but not those in ignored folders."""
    try:
        paths = files_matching(workspace.root)
        paths += git_fields(workspace.root, *LIST_UNTRACKED, "--ignored", "--directory")
    except GitError:
        return {}
    deeper: set[str] = set()
    for path in (path.rstrip("/") for path in paths):
        while "/" in path and path not in deeper:
            deeper.add(path)
            path = posixpath.dirname(path)
    by_name = defaultdict(list)
    for path in sorted(deeper):
        by_name[posixpath.basename(path)].append(path)
    return by_name
