"""Keeps the client files of one clone out of git, and tells of shared ones that git would leave out."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathrule.base.git import GitError, git
from pathrule.clients.declaration import HookHandler, Installer
from pathrule.clients.documents.document import BOM, newline_of
from pathrule.clients.file_changes import Changes

_MOST_CHECKED = 50
"""The clients' own files come first. Companions may be too many for one command line."""
_MARK = "# Written by pathrule init in each clone"
_SPECIAL = re.compile(r"[\\*?\[ ]")


@dataclass(frozen=True)
class IgnoreRule:
    """One file's line in .gitignore. A comment above it tells it from a line of the user's own."""

    ignored: str
    path: str = ".gitignore"

    def install(self, text: str) -> str:
        if self._lines().search(text):
            return text
        newline = newline_of(text)
        lines = _MARK + newline + self._pattern()
        if text.removeprefix(BOM) and not text.endswith("\n"):
            return text + newline + lines + newline
        return text + lines + newline

    def uninstall(self, text: str) -> str:
        return self._lines().sub("", text)

    def is_blank(self, text: str) -> bool:
        return not text

    def handlers(self, text: str) -> list[HookHandler]:
        return []

    def is_from_earlier_release(self, text: str) -> bool:
        return False

    def _pattern(self) -> str:
        return "/" + _SPECIAL.sub(r"\\\g<0>", self.ignored)

    def _lines(self) -> re.Pattern[str]:
        return re.compile(rf"{re.escape(_MARK)}\r?\n{re.escape(self._pattern())}(?:\r?\n|\Z)")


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
    """A warning for each of these shared files that git ignores, as it may a client's whole folder."""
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
