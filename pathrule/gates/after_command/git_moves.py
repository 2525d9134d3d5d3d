"""Tells what a command wrote itself from what came with a move to existing commits, or with a stash."""

from __future__ import annotations

from pathrule.actions.shell.commands import operands, program_name
from pathrule.base.git import git_fields
from pathrule.gates.after_command.refs import EMPTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.gates.after_command.status import Status
    from pathrule.gates.after_command.stored import Snapshot, TreeState

_MERGES = {"merge", "pull", "rebase", "cherry-pick"}
"""These can leave other commits' changes in the work tree without moving HEAD."""
_MOVES = {*_MERGES, "checkout", "switch", "reset", "bisect"}
_OWN_ENTRIES = ("commit:", "commit (amend):", "commit (initial):", "revert:", "am:")


class GitMoves:
    """What git did while the command ran.

    moved        HEAD went to other commits, or something was stashed.
    own_commits  The ids of the commits that the command made itself, oldest first.
    amended      Those of them that replace a commit, each with that commit.
    committed    Each path in those, with the commit before the first that has it, and the last that has it
                 if HEAD then moved on. The commit that ends a merge brings none.
    """

    def __init__(self, snapshot: Snapshot, state: TreeState, now: Status) -> None:
        self._root, self._pathspecs, self._state = state["root"], now.pathspecs, state
        self._refs = now.refs
        self._git = [
            operands(words) or [""] for words in snapshot["commands"] if program_name(words[0]) == "git"
        ]
        verbs = {words[0] for words in self._git}
        steps = now.refs.steps_since(state["reflog_end"], state["head"])
        if not steps and now.head != state["head"]:
            steps = [(state["head"], now.head, "checkout:" if verbs & _MOVES else "commit:")]
        self._old_stashes, self._stashes = state["stashes"], now.refs.stashes()
        self.moved = self._stashes != self._old_stashes or bool(verbs & _MERGES)
        self.own_commits = [new for _, new, message in steps if message.startswith(("commit", *_OWN_ENTRIES))]
        self.amended = {new: old for old, new, message in steps if message.startswith("commit (amend)")}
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
        named = [(verb, name) for verb, name in named if self._refs.may_have(name)]
        for verb, *names in self._git:
            if verb in ("merge", "cherry-pick", "pull"):
                named += [(verb, name) for name in (["FETCH_HEAD"] if verb == "pull" else names[:3])]
        for verb, name in named:
            if commit := self._refs.commit(name):
                pairs.append((self._start_of(verb, commit), commit))
        return pairs

    def _start_of(self, verb: str, commit: str) -> str:
        if verb == "cherry-pick":
            return self._refs.commit(f"{commit}^")
        return self._refs.ask("merge-base", commit, self._state["head"])

    def _stash_sides(self, stash: str) -> list[tuple[str, str]]:
        """The pairs of commits whose differences make up a stash. Its third parent has untracked files."""
        untracked = self._refs.commit(f"{stash}^3")
        return [(f"{stash}^", stash), *([(EMPTY, untracked)] if untracked else [])]

    def _changed(self, old: str, new: str) -> list[str]:
        """The guarded paths that differ between two commits."""
        commits = ["--root", new] if old == EMPTY else [old, new]
        listing = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--no-renames")
        return git_fields(self._root, *listing, *commits, "--", *self._pathspecs) if new != EMPTY else []
