"""Warns of a strict rule that guards less than its author probably thinks."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from pathrule.base.git import LIST_UNTRACKED, GitError, files_matching, git_fields
from pathrule.base.globs import covers, has_wildcard
from pathrule.base.places import git_folder, worktrees_within
from pathrule.cache.record import CachedRecord
from pathrule.cache.trees import reaches_into
from pathrule.records.model import WHOLE_REPOSITORY, Record
from pathrule.records.scopes import is_within, patterns_of
from pathrule.records.strength import is_binding
from pathrule.workspace import Workspace

_SUBMODULE_MODE = "160000"


def scope_hints(workspace: Workspace, old: Record | None, new: Record) -> list[str]:
    if not is_binding(new) or (old and is_binding(old) and old.paths == new.paths):
        return []
    return scope_gaps(workspace, new)


def scope_gaps(workspace: Workspace, rule: Record) -> list[str]:
    """A hint for each place that the scope seems to cover, and does not."""
    return deeper_namesakes(workspace, rule) + nested_trees(workspace, rule)


def nested_trees(workspace: Workspace, rule: Record | CachedRecord) -> list[str]:
    """A hint for each work tree within the scope, where the rule holds only in part or not at all."""
    patterns, excluded = patterns_of(rule.paths), patterns_of(rule.exclude)
    worktrees = worktrees_within(workspace.root)
    return [
        f"{path} is a linked work tree, which has its own rules, so this one stops nothing there"
        for path in worktrees
        if any(is_within(scope, [f"./{path}"]) for scope in rule.paths)
    ] + [
        f"{path} is a submodule or nested work tree: the rule stops calls there, "
        "but neither what a script changes there nor its diff is checked"
        for path in (_nested_roots(workspace) if rule.checks else ())
        if path not in worktrees
        and reaches_into(patterns, tuple(path.split("/")))
        and not any(covers(pattern, tuple(path.split("/"))) for pattern in excluded)
    ]


@lru_cache(maxsize=1)
def _nested_roots(workspace: Workspace) -> list[str]:
    """The submodules, and the untracked or ignored folders that are work trees."""
    try:
        staged = git_fields(workspace.root, "ls-files", "-z", "--stage")
        others = git_fields(workspace.root, *LIST_UNTRACKED)
        others += git_fields(workspace.root, *LIST_UNTRACKED, "--ignored", "--directory")
    except GitError:
        return []
    paths = [line.partition("\t")[2] for line in staged if line.startswith(_SUBMODULE_MODE)]
    paths += [
        path[:-1] for path in others if path.endswith("/") and git_folder(os.path.join(workspace.root, path))
    ]
    return sorted(set(paths))


def deeper_namesakes(workspace: Workspace, rule: Record | CachedRecord) -> list[str]:
    """A hint for each plain name in the scope, such as `.env`, that also exists deeper in the tree."""
    names = [path for path in rule.paths if "/" not in path and not has_wildcard(path)]
    hints = []
    for name in names if WHOLE_REPOSITORY not in names else ():
        deeper = _paths_by_name(workspace).get(name, ())
        if missed := next((path for path in deeper if not is_within(path, rule.paths + rule.exclude)), None):
            hints.append(f"{name} means only the one at the root; to cover {missed} too, use **/{name}")
    return hints


def file_and_folder_names(workspace: Workspace) -> Iterable[str]:
    return _paths_by_name(workspace)


@lru_cache(maxsize=1)  # One operation may ask for thousands of rules.
def _paths_by_name(workspace: Workspace) -> dict[str, list[str]]:
    """The files and folders, by name. Ignored files count, but not those in ignored folders."""
    try:
        paths = files_matching(workspace.root)
        paths += git_fields(workspace.root, *LIST_UNTRACKED, "--ignored", "--directory")
    except GitError:
        return {}
    found: set[str] = set()
    for path in (path.rstrip("/") for path in paths):
        while path and path not in found:
            found.add(path)
            path = posixpath.dirname(path)
    by_name = defaultdict(list)
    for path in sorted(found):
        by_name[posixpath.basename(path)].append(path)
    return by_name
