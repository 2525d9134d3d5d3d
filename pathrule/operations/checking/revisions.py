"""The two sides of a diff: which files differ, and what they hold."""

from __future__ import annotations

import os
from dataclasses import dataclass

from pathrule.errors import UserError
from pathrule.runtime.contents import read_blobs, read_file
from pathrule.runtime.git import GitRefused, git, git_fields

PATIENCE = 300.0
_NAMES = ("-z", "--name-only", "--no-renames", "--ignore-submodules=all")


@dataclass(frozen=True)
class Comparison:
    root: str
    old: str
    """A commit or, before the first, the empty tree."""
    new: str
    """The tree that is staged; empty for the working tree."""

    @classmethod
    def of(cls, root: str, *, base: str | None, staged: bool) -> Comparison:
        if base is None:
            old = _commit(root, "HEAD") or _line(root, "hash-object", "-t", "tree", os.devnull)
        else:
            old = _merge_base(root, base)
        return cls(root, old, _staged_tree(root) if staged else "")

    def paths(self) -> list[str]:
        """In the middle of a merge, what equals the other side is that side's doing."""
        paths = self._differing_from(self.old)
        if other_side := _commit(self.root, "MERGE_HEAD"):
            paths &= self._differing_from(other_side)
        return sorted(paths)

    def old_contents(self, paths: list[str]) -> dict[str, bytes]:
        return read_blobs(self.root, self.old, paths)

    def new_contents(self, paths: list[str]) -> dict[str, bytes]:
        if self.new:
            return read_blobs(self.root, self.new, paths)
        found = ((path, read_file(os.path.join(self.root, path))) for path in paths)
        return {path: content for path, content in found if content is not None}

    def _differing_from(self, commit: str) -> set[str]:
        if self.new:
            return set(git_fields(self.root, "diff-tree", "-r", *_NAMES, commit, self.new, patience=PATIENCE))
        changed = git_fields(self.root, "diff", *_NAMES, commit, "--", patience=PATIENCE)
        untracked = git_fields(
            self.root, "ls-files", "-z", "--others", "--exclude-standard", patience=PATIENCE
        )
        return {*changed, *untracked}


def _merge_base(root: str, base: str) -> str:
    is_shallow = _line(root, "rev-parse", "--is-shallow-repository") == "true"
    hint = (
        " This clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0`." if is_shallow else ""
    )
    if not (commit := _commit(root, base)):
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


def _commit(root: str, name: str) -> str:
    try:
        return _line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    except GitRefused:
        return ""


def _line(root: str, *arguments: str) -> str:
    return git(root, *arguments, patience=PATIENCE).decode().strip()
