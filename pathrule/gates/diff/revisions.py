"""The two sides of a diff: which files differ, and what they hold."""

from __future__ import annotations

import os
from dataclasses import dataclass

from pathrule.base.contents import Blobs, Content, on_disk
from pathrule.base.errors import UserError
from pathrule.base.git import LIST_UNTRACKED, GitRefused, files_matching, git, git_fields
from pathrule.base.git_log import LINK_MODE, SHALLOW, TIMEOUT, resolve

_NAMES = ("-z", "--name-only", "--no-renames", "--ignore-submodules=all")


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

    def differing_from(self, commit: str) -> set[str]:
        if self.tree:
            return set(_fields(self.root, "diff-tree", "-r", *_NAMES, commit, self.tree))
        return {*_fields(self.root, "diff", *_NAMES, commit, "--"), *_fields(self.root, *LIST_UNTRACKED)}


@dataclass(frozen=True)
class Comparison:
    old: Side
    new: Side
    paths: list[str]
    """Those that differ."""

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
            paths &= new.differing_from(other_side)
        return cls(old, new, sorted(paths))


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


def _fields(root: str, *arguments: str) -> list[str]:
    return git_fields(root, *arguments, timeout=TIMEOUT)


def _line(root: str, *arguments: str) -> str:
    return git(root, *arguments, timeout=TIMEOUT).decode().strip()
