"""Keeps the client files of one clone out of git, and tells of shared ones that git would leave out."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pathrule.base.git import GitError, git
from pathrule.clients.declaration import Installer
from pathrule.clients.file_changes import Changes
from pathrule.clients.gitignore import IgnoreRule

_MOST_CHECKED = 50
"""The clients' own files come first. Companions may be too many for one command line."""


def local_files(root: Path, installers: Iterable[Installer]) -> dict[str, IgnoreRule]:
    """Each file that belongs to one clone, with its rule. git knows it by the folder it really is in."""
    names = [name for installer in installers for name in installer.git_ignored]
    places = {name: (root / name).parent.resolve() / Path(name).name for name in names}
    return {
        name: IgnoreRule(place.relative_to(root).as_posix())
        for name, place in places.items()
        if place.is_relative_to(root)
    }


def ignore_local_files(root: Path, changes: Changes, installers: Iterable[Installer]) -> None:
    for rule in local_files(root, installers).values():
        try:
            git(str(root), "check-ignore", "--quiet", "--no-index", "--", rule.ignored)
        except GitError:
            changes.install(rule)


def kept_from_the_team(root: Path, paths: Sequence[str]) -> list[str]:
    """Many repositories ignore a client's whole folder, and `git add` then passes over it in silence."""
    if not paths:
        return []
    try:
        ignored = git(str(root), "-c", "core.quotePath=false", "check-ignore", "--", *paths[:_MOST_CHECKED])
    except GitError:
        return []
    return [
        f"git ignores {path}, so other clones and worktrees will lack it. Share it with `git add -f {path}`."
        for path in os.fsdecode(ignored).splitlines()
    ]


def stop_ignoring(root: Path, changes: Changes, installers: Iterable[Installer]) -> None:
    for name, rule in local_files(root, installers).items():
        # A file that we began, and that now holds the user's own settings, must not get committed.
        if changes.text(name) is None or changes.original(name) is not None:
            changes.uninstall(rule)
