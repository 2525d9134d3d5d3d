"""Warns of a strict rule that guards less than its author probably thinks."""

from __future__ import annotations

from pathrule.operations.workspace import Workspace
from pathrule.records.model import WHOLE_REPOSITORY, Record
from pathrule.records.scopes import is_within
from pathrule.records.strength import is_binding
from pathrule.runtime.git import GitError, git_fields
from pathrule.runtime.globs import has_wildcard


def scope_hints(workspace: Workspace, old: Record | None, new: Record) -> list[str]:
    if old and is_binding(old) and old.paths == new.paths:
        return []
    return deeper_namesakes(workspace.root, new)


def deeper_namesakes(root: str, rule: Record) -> list[str]:
    """A hint for each plain name in the scope, such as `.env`, that also exists deeper in the tree."""
    names = [path for path in rule.paths if "/" not in path and not has_wildcard(path)]
    if not is_binding(rule) or not names or WHOLE_REPOSITORY in names:
        return []
    paths = _known_paths(root)
    hints = []
    for name in names:
        deeper = (path.partition(f"/{name}/")[0] + f"/{name}" for path in paths if f"/{name}/" in path)
        if missed := next((path for path in deeper if not is_within(path, rule.paths + rule.exclude)), None):
            hints.append(f"{name} means only the one at the root; to cover {missed} too, use **/{name}")
    return hints


def _known_paths(root: str) -> list[str]:
    """Each with a slash at its end. Ignored files count, but not what lies within ignored folders."""
    listing = ("ls-files", "-z", "--others", "--exclude-standard")
    try:
        paths = git_fields(root, *listing, "--cached") + git_fields(
            root, *listing, "--ignored", "--directory"
        )
    except GitError:
        return []
    return [path.rstrip("/") + "/" for path in paths]
