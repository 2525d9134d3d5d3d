"""What git's refs say of a work tree's recent past: HEAD's reflog, the stashes, and an unfinished operation.

Refs that are plain files are read as such, since that saves starting git. For any other kind, git is asked.
"""

from __future__ import annotations

import os

from pathrule.base.git import GitRefused, git
from pathrule.base.places import git_folder

EMPTY = ""
"""Stands for the commit before the first."""
_STASHES_LOOKED_AT = 5
_AUTOSTASHES = ("MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash")
_UNFINISHED = ("MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "rebase-merge")
"""git writes these after the files that a stopped merge, pick, revert or rebase leaves behind."""


class Refs:
    """One work tree's refs, as they are now."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.folder = git_folder(root) or root
        try:
            self._names = set(os.listdir(self.folder))
        except OSError:
            self._names = set()
        self._are_files = "reftable" not in self._names

    def reflog_end(self) -> int:
        """A mark of how far HEAD's reflog goes, for `steps_since`."""
        if not self._are_files:
            return int(self.ask("rev-list", "--walk-reflogs", "--count", "HEAD", "--") or 0)
        try:
            return os.path.getsize(self._file("logs/HEAD"))
        except OSError:
            return 0

    def steps_since(self, mark: int, head: str) -> list[tuple[str, str, str]]:
        """The old commit, the new commit and the message of each move of HEAD, which then was `head`."""
        if self._are_files:
            return _entries(read_from(self._file("logs/HEAD"), mark))
        count = max(self.reflog_end() - mark, 0)
        log = self.ask("log", "-g", f"-{count}", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
        steps = []
        for line in reversed(log.split("\n") if log else []):
            commit, _, message = line.partition(" ")
            steps.append((head, commit, message))
            head = commit
        return steps

    def stashes(self) -> list[str]:
        """The latest stashes, with those that git made by itself for an unfinished operation."""
        if self._are_files:
            common = os.fsdecode(read_from(self._file("commondir")).strip())
            log = _entries(read_from(os.path.join(self.folder, common, "logs", "refs", "stash")))
            stashes = [new for _, new, _ in log[-_STASHES_LOOKED_AT:]]
        else:
            stashes = self.ask("rev-list", "-g", f"-{_STASHES_LOOKED_AT}", "refs/stash", "--").split()
            stashes += self.commit(_AUTOSTASHES[0]).split() if "MERGE_HEAD" in self._names else []
        for name in _AUTOSTASHES:
            if name.partition("/")[0] in self._names:
                stashes += read_from(self._file(name)).decode("ascii", "replace").split()
        return stashes

    def stopped_at(self, *, has_conflicts: bool) -> int:
        """When git last stopped in the middle of an operation that is still unfinished, in ns; or 0."""
        marks = set(_UNFINISHED)
        if has_conflicts:  # A stash leaves only AUTO_MERGE, which is also left when all went well.
            marks.add("AUTO_MERGE" if self._are_files else "reftable")
        if "rebase-apply" in self._names:  # `am` writes that folder first, and the index last.
            marks.add("index")
        times = [0]
        for name in marks & self._names:
            try:
                times.append(os.stat(self._file(name)).st_mtime_ns)
            except OSError:
                pass
        return max(times)

    def may_have(self, name: str) -> bool:
        """Whether a ref such as CHERRY_PICK_HEAD could exist, as far as that shows without asking git."""
        return name in self._names or not self._are_files

    def commit(self, name: str) -> str:
        """The commit that a name stands for, or EMPTY."""
        return self.ask("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def ask(self, *question: str) -> str:
        """What git answers, or EMPTY if it refuses."""
        try:
            return git(self._root, *question).decode("utf-8", "replace").strip()
        except (GitRefused, ValueError):
            return EMPTY

    def _file(self, name: str) -> str:
        return os.path.join(self.folder, *name.split("/"))


def read_from(path: str, offset: int = 0) -> bytes:
    """A file's bytes from an offset on; none if it cannot be read."""
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            return file.read()
    except OSError:
        return b""


def _entries(reflog: bytes) -> list[tuple[str, str, str]]:
    entries = []
    for line in reflog.decode("utf-8", "replace").split("\n"):
        commits, _, message = line.partition("\t")
        old, new, *_ = (*commits.split(" "), "")
        if len(old) == len(new) >= 40 and not (old + new).strip("0123456789abcdef"):
            entries.append((old if old.strip("0") else EMPTY, new if new.strip("0") else EMPTY, message))
    return entries
