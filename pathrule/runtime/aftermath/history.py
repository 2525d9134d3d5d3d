"""Tells what a command wrote itself from what came with a move to existing commits, or with a stash."""

from __future__ import annotations

import os

from pathrule.runtime.commands import operands, program_name
from pathrule.runtime.git import GitRefused, git_fields
from pathrule.runtime.places import git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.actions import Command
    from pathrule.runtime.aftermath.snapshot import Snapshot, TreeState
    from pathrule.runtime.aftermath.status import Status

_MERGES = {"merge", "pull", "rebase", "cherry-pick", "revert", "stash"}
"""These can leave other commits' changes in the work tree without moving HEAD."""
_MOVES = {*_MERGES, "checkout", "switch", "reset", "bisect"}
_OWN_ENTRIES = ("commit:", "commit (amend):", "commit (initial):", "am:")
_STASHES_LOOKED_AT = 5
EMPTY = ""
"""Stands for the commit before the first."""


def log_positions(root: str) -> tuple[int, list[str]]:
    """How long HEAD's reflog is, and the latest stashes."""
    folder = git_folder(root) or root
    common = os.path.join(folder, os.fsdecode(_read(os.path.join(folder, "commondir")).strip()))
    stashes = [new for _, new, _ in _entries(os.path.join(common, "logs", "refs", "stash"), 0)]
    try:
        size = os.path.getsize(os.path.join(folder, "logs", "HEAD"))
    except OSError:
        size = 0
    return size, stashes[-_STASHES_LOOKED_AT:]


class History:
    """What git did while the command ran.

    moved      HEAD went to other commits, or something was stashed.
    committed  Each path in the command's own commits, with the commit before the first that has it,
               and the last that has it if HEAD then moved on.
    brought    Paths whose new content a merge or a stash left in the work tree.
    """

    def __init__(self, snapshot: Snapshot, state: TreeState, now: Status, pathspecs: list[str]) -> None:
        self._root, self._pathspecs = state["root"], pathspecs
        verbs = {_git_verb(command) for command in snapshot["commands"]}
        steps = _entries(os.path.join(git_folder(self._root) or "", "logs", "HEAD"), state["reflog_size"])
        if not steps and now.head != state["head"]:
            steps = [(state["head"], now.head, "checkout:" if verbs & _MOVES else "commit:")]
        self.moved = log_positions(self._root)[1] != state["stashes"] or bool(verbs & _MERGES)
        self.committed: dict[str, tuple[str, str]] = {}
        for position, (old, new, message) in enumerate(steps):
            if not message.startswith(_OWN_ENTRIES):
                self.moved = True
                continue
            left = any(not later.startswith(_OWN_ENTRIES) for _, _, later in steps[position + 1 :])
            for path in self.changed(old, new):
                self.committed[path] = self.committed.get(path, (old,))[0], new if left else ""
        self.brought = set(now.settled) if verbs & _MERGES and "add" not in verbs else set()
        if any(
            _git_verb(words) == "stash" and {"pop", "apply"} & set(words) for words in snapshot["commands"]
        ):
            self.brought.update(path for stash in state["stashes"] for path in self._stashed(stash))
        self.only_git = bool(verbs & _MERGES) and not snapshot["writes"] and _all_git(snapshot)

    def changed(self, old: str, new: str) -> list[str]:
        """The guarded paths that differ between two commits."""
        commits = ["--root", new] if old == EMPTY else [old, new]
        listing = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--no-renames")
        return git_fields(self._root, *listing, *commits, "--", *self._pathspecs) if new != EMPTY else []

    def _stashed(self, stash: str) -> list[str]:
        try:
            untracked = git_fields(self._root, "ls-tree", "-r", "-z", "--name-only", f"{stash}^3")
        except GitRefused:
            untracked = []
        return self.changed(f"{stash}^", stash) + untracked


def _all_git(snapshot: Snapshot) -> bool:
    return all(
        commands and _git_verb(commands[0]) in {*_MOVES, "commit"} for _, commands in snapshot["opaque"]
    )


def _git_verb(command: Command) -> str:
    return "".join(operands(command)[:1]) if program_name(command[0]) == "git" else ""


def _entries(reflog: str, offset: int) -> list[tuple[str, str, str]]:
    """The old commit, the new commit and the message of each reflog entry from an offset on."""
    entries = []
    for line in _read(reflog, offset).decode("utf-8", "replace").split("\n"):
        commits, _, message = line.partition("\t")
        old, new, *_ = (*commits.split(" "), "")
        if len(old) == len(new) >= 40 and not (old + new).strip("0123456789abcdef"):
            entries.append((old if old.strip("0") else EMPTY, new if new.strip("0") else EMPTY, message))
    return entries


def _read(path: str, offset: int = 0) -> bytes:
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            return file.read()
    except OSError:
        return b""
