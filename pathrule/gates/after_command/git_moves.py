"""Tells what a command wrote itself from what came with a move to existing commits, or with a stash."""

from __future__ import annotations

import os

from pathrule.actions.shell.commands import operands, program_name
from pathrule.base.git import GitRefused, git, git_fields
from pathrule.base.places import git_folder
from pathrule.gates.after_command.status import read_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.gates.after_command.snapshot import Snapshot, TreeState
    from pathrule.gates.after_command.status import Status

_MERGES = {"merge", "pull", "rebase", "cherry-pick"}
"""These can leave other commits' changes in the work tree without moving HEAD."""
_MOVES = {*_MERGES, "checkout", "switch", "reset", "bisect"}
_OWN_ENTRIES = ("commit:", "commit (amend):", "commit (initial):", "revert:", "am:")
_STASHES_LOOKED_AT = 5
EMPTY = ""
"""Stands for the commit before the first."""


class GitMoves:
    """What git did while the command ran.

    moved      HEAD went to other commits, or something was stashed.
    committed  Each path in the command's own commits, with the commit before the first that has it,
               and the last that has it if HEAD then moved on.
    """

    def __init__(self, snapshot: Snapshot, state: TreeState, now: Status) -> None:
        self._root, self._pathspecs, self._state = state["root"], now.pathspecs, state
        self._folder = git_folder(self._root) or self._root
        self._git = [
            operands(words) or [""] for words in snapshot["commands"] if program_name(words[0]) == "git"
        ]
        verbs = {words[0] for words in self._git}
        steps = _entries(read_from(os.path.join(self._folder, "logs", "HEAD"), state["reflog_size"]))
        if not steps and now.head != state["head"]:
            steps = [(state["head"], now.head, "checkout:" if verbs & _MOVES else "commit:")]
        self._old_stashes, self._stashes = _stashes(state["stash_log"]), _stashes(now.stash_log)
        self.moved = self._stashes != self._old_stashes or bool(verbs & _MERGES)
        self.committed: dict[str, tuple[str, str]] = {}
        for position, (old, new, message) in enumerate(steps):
            if not message.startswith(_OWN_ENTRIES):
                self.moved = True
                continue
            left = any(not later.startswith(_OWN_ENTRIES) for _, _, later in steps[position + 1 :])
            for path in self._changed(old, new):
                self.committed[path] = self.committed.get(path, (old,))[0], new if left else ""

    def stashed(self) -> set[str]:
        """The paths that went into a new stash."""
        new = [stash for stash in self._stashes if stash not in self._old_stashes]
        return {path for stash in new for pair in self._stash_sides(stash) for path in self._changed(*pair)}

    def merged(self) -> list[tuple[str, str]]:
        """The changes that git may have brought into the work tree without moving HEAD to them.

        Each is a pair of commits, from and to: of a stash, a squash, or a merge that is not committed.
        """
        applies = any(words[0] == "stash" and words[1:2] in (["apply"], ["pop"]) for words in self._git)
        stashes = [each for each in self._old_stashes if applies or each not in self._stashes]
        pairs = [pair for stash in stashes for pair in self._stash_sides(stash)]
        named = [("merge", "MERGE_HEAD"), ("cherry-pick", "CHERRY_PICK_HEAD"), ("cherry-pick", "REBASE_HEAD")]
        named = [(verb, name) for verb, name in named if os.path.exists(os.path.join(self._folder, name))]
        for verb, *names in self._git:
            if verb in ("merge", "cherry-pick", "pull"):
                named += [(verb, name) for name in (["FETCH_HEAD"] if verb == "pull" else names[:3])]
        for verb, name in named:
            if commit := self._ask("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"):
                pairs.append((self._start_of(verb, commit), commit))
        return pairs

    def _start_of(self, verb: str, commit: str) -> str:
        if verb == "cherry-pick":
            return self._ask("rev-parse", "--verify", f"{commit}^")
        return self._ask("merge-base", commit, self._state["head"])

    def _stash_sides(self, stash: str) -> list[tuple[str, str]]:
        """The pairs of commits whose differences make up a stash. Its third parent has untracked files."""
        untracked = self._ask("rev-parse", "--verify", f"{stash}^3")
        return [(f"{stash}^", stash), *([(EMPTY, untracked)] if untracked else [])]

    def _changed(self, old: str, new: str) -> list[str]:
        """The guarded paths that differ between two commits."""
        commits = ["--root", new] if old == EMPTY else [old, new]
        listing = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--no-renames")
        return git_fields(self._root, *listing, *commits, "--", *self._pathspecs) if new != EMPTY else []

    def _ask(self, *question: str) -> str:
        try:
            return git(self._root, *question).decode().strip()
        except (GitRefused, ValueError):
            return EMPTY


def _stashes(reflog: bytes) -> list[str]:
    return [new for _, new, _ in _entries(reflog)][-_STASHES_LOOKED_AT:]


def _entries(reflog: bytes) -> list[tuple[str, str, str]]:
    """The old commit, the new commit and the message of each entry."""
    entries = []
    for line in reflog.decode("utf-8", "replace").split("\n"):
        commits, _, message = line.partition("\t")
        old, new, *_ = (*commits.split(" "), "")
        if len(old) == len(new) >= 40 and not (old + new).strip("0123456789abcdef"):
            entries.append((old if old.strip("0") else EMPTY, new if new.strip("0") else EMPTY, message))
    return entries
