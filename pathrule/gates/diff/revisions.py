"""The two sides of a diff: which files differ, and what they hold."""

from __future__ import annotations

import os
from dataclasses import dataclass

from pathrule.base.contents import Blobs, Content, on_disk
from pathrule.base.errors import UserError
from pathrule.base.git import LIST_UNTRACKED, GitRefused, files_matching, git, git_fields
from pathrule.base.git_log import LINK_MODE, SHALLOW, TIMEOUT, resolve
from pathrule.base.text import BINARY

_RAW = ("-z", "--raw", "--no-renames", "--ignore-submodules=dirty")
_SUBMODULE_MODE = "160000"

Modes = tuple[str, ...]
"""A path's mode before and after. Empty for an untracked file."""


class _Submodule(Content):
    """A submodule counts as one file without text."""

    def text(self) -> str:
        return BINARY


@dataclass(frozen=True)
class Side:
    root: str
    tree: str = ""
    """A commit or a tree; empty for the working tree."""

    def versions(self, paths: list[str]) -> dict[str, Content]:
        """The content of those paths that exist, which is read only when it is asked for."""
        if self.tree:
            return Blobs(self.root).in_commit(self.tree, paths)
        found = ((path, on_disk(os.path.join(self.root, path))) for path in paths)
        return {path: content for path, content in found if content is not None}

    def contents(self, paths: list[str]) -> dict[str, bytes]:
        """The bytes of those paths that exist. A link's content is the path that it holds."""
        return {path: content.read() for path, content in self.versions(paths).items()}

    def files_at(self, path: str) -> dict[str, bool]:
        """This file, or those in this folder: for each, whether it is a link."""
        if self.tree:
            lines = _fields(self.root, "ls-tree", "-r", "-z", self.tree, "--", f":(literal){path}")
            return {line.partition("\t")[2]: line.startswith(LINK_MODE) for line in lines}
        files = files_matching(self.root, f":(literal){path}", timeout=TIMEOUT)
        return {file: os.path.islink(os.path.join(self.root, file)) for file in files}

    def differing_from(self, commit: str) -> dict[str, Modes]:
        if self.tree:
            return _modes(self.root, "diff-tree", "-r", *_RAW, commit, self.tree)
        untracked = dict.fromkeys(_fields(self.root, *LIST_UNTRACKED), ())
        return untracked | _modes(self.root, "diff", *_RAW, commit, "--")


@dataclass(frozen=True)
class Comparison:
    old: Side
    new: Side
    paths: dict[str, Modes]
    """Those that differ, in order."""

    @classmethod
    def of(cls, root: str, *, base: str | None, staged: bool) -> Comparison:
        if base is None:
            old = resolve(root, "HEAD") or _line(root, "hash-object", "-t", "tree", os.devnull)
        else:
            old = _merge_base(root, base)
        return cls.between(Side(root, old), Side(root, _staged_tree(root) if staged else ""))

    @classmethod
    def between(cls, old: Side, new: Side) -> Comparison:
        """Compare two sides. During a merge, a file that equals the merged commit's is left out."""
        paths = new.differing_from(old.tree)
        if other_side := resolve(old.root, "MERGE_HEAD"):
            paths = {path: paths[path] for path in paths.keys() & new.differing_from(other_side)}
        return cls(old, new, dict(sorted(paths.items())))

    @property
    def submodules(self) -> list[str]:
        """Those that were added, removed or moved to another commit."""
        return [path for path, modes in self.paths.items() if _SUBMODULE_MODE in modes]

    def versions(self, paths: list[str]) -> list[dict[str, Content]]:
        """The old and the new content of these paths, where they exist."""
        sides = [self.old.versions(paths), self.new.versions(paths)]
        for path in paths:
            for side, mode in zip(sides, self.paths[path], strict=False):
                if mode == _SUBMODULE_MODE:
                    side[path] = _Submodule(0)
        return sides


def _merge_base(root: str, base: str) -> str:
    hint = f" {SHALLOW}" if _line(root, "rev-parse", "--is-shallow-repository") == "true" else ""
    if not (commit := resolve(root, base)):
        raise UserError(f"git knows no commit '{base}'. Check its spelling, or fetch it.{hint}")
    try:
        return _line(root, "merge-base", commit, "HEAD")
    except GitRefused:
        raise UserError(f"'{base}' and HEAD share no history.{hint}") from None


def _staged_tree(root: str) -> str:
    try:
        return _line(root, "write-tree")
    except GitRefused:
        raise UserError("git cannot read what is staged. Resolve any conflicts, and try again") from None


def _modes(root: str, *arguments: str) -> dict[str, Modes]:
    fields = _fields(root, *arguments)
    return {path: tuple(facts[1:].split()[:2]) for facts, path in zip(fields[::2], fields[1::2], strict=True)}


def _fields(root: str, *arguments: str) -> list[str]:
    return git_fields(root, *arguments, timeout=TIMEOUT)


def _line(root: str, *arguments: str) -> str:
    return git(root, *arguments, timeout=TIMEOUT).decode().strip()
