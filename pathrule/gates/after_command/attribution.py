"""Tells a command's own changes from those that git made for it."""

from __future__ import annotations

import os

from pathrule.base.contents import Blobs, on_disk, same_bytes, same_text
from pathrule.gates.after_command.copies import content_of
from pathrule.gates.differences import Difference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from pathrule.base.contents import Content
    from pathrule.cache.trees import RepoPath, WorkTree
    from pathrule.gates.after_command.git_moves import GitMoves
    from pathrule.gates.after_command.status import Status
    from pathrule.gates.after_command.stored import Snapshot, TreeState

_CLOCK_SLACK_NS = 2_000_000_000


class Attribution:
    """Sorts the paths that may have changed in one work tree.

    discarded  Uncommitted edits that a move, such as `git reset --hard`, threw away.
    """

    def __init__(
        self, tree: WorkTree, snapshot: Snapshot, state: TreeState, now: Status, moves: GitMoves
    ) -> None:
        self.tree, self.snapshot, self.state, self.now, self._moves = tree, snapshot, state, now, moves
        self.discarded: list[Difference] = []
        self._store = Blobs(tree.root)
        self._blobs: dict[str, dict[str, Content]] = {}
        """For each commit of interest, its versions of the paths that are being sorted."""

    def own_changes(self, places: Sequence[RepoPath]) -> list[Difference]:
        """What the command wrote itself, among these files."""
        paths = [place.path for place in places]
        if not self._blobs:
            self._merged, self._stashed = self._moves.merged(), self._moves.stashed()
        committed = [self._moves.committed[path] for path in paths if path in self._moves.committed]
        pairs = [(self.state["head"], self.now.head), *self._merged, *committed]
        commits = {commit for pair in pairs for commit in pair}
        self._blobs = {commit: self._store.in_commit(commit, paths) for commit in commits}
        return [difference for place in places if (difference := self._own(place))]

    def _own(self, place: RepoPath) -> Difference | None:
        path, state, moves = place.path, self.state, self._moves
        base, left_in = moves.committed.get(path, (self.now.head if moves.moved else state["head"], ""))
        noted = state["files"].get(path)
        at_start, at_base = self._blobs[state["head"]].get(path), self._blobs[base].get(path)
        before = content_of(noted) if noted else at_base
        after = self._blobs[left_in].get(path) if left_in else on_disk(place.absolute)
        if same_bytes(before, after) or (moves.moved and before and after and not before.hash()):
            return None
        if not noted and not left_in and _untouched_since(place, self.snapshot["started_ns"]):
            return None
        if self._came_with_a_merge(path, at_base, after, was_clean=not noted):
            return None
        difference = Difference(
            place, before, after, committed=at_base is not None, kept=noted[3] if noted else ""
        )
        if path in state["unfinished"] and path not in moves.committed and same_text(after, at_base):
            # The operation was called off. Only what someone has added to git's own work is lost.
            self.discarded += [] if state["unfinished"][path] else [difference]
            return None
        is_a_commits = moves.moved and (
            same_text(after, at_base) or (not noted and same_text(after, at_start))
        )
        if is_a_commits and (not noted or path in self._stashed):
            return None
        if is_a_commits and (at_start or at_base):
            self.discarded += [] if path in moves.committed or same_text(before, at_start) else [difference]
            return None
        is_carried_over = moves.moved and noted and at_start is not at_base
        return None if is_carried_over else difference

    def _came_with_a_merge(
        self, path: str, ours: Content | None, after: Content | None, *, was_clean: bool
    ) -> bool:
        """Whether the content is the merged side's or, where both sides changed it, may be git's blend."""
        if path in self.now.unmerged and (was_clean or self._moves.moved):
            return True
        for start, end in self._merged:
            common, theirs = self._blobs[start].get(path), self._blobs[end].get(path)
            may_be_blended = was_clean and ours is not common and ours is not theirs
            if common is not theirs and (may_be_blended or same_text(after, theirs)):
                return True
        return False


def _untouched_since(place: RepoPath, moment_ns: int) -> bool:
    """Whether a file and its folders are older than the moment.

    A file can be new to git's listing and yet old, when `.gitignore` changed or the listing was cut.
    """
    path = place.absolute
    try:
        while len(path) > len(place.tree.root):
            changed_ns = os.lstat(path).st_ctime_ns
            slack = _CLOCK_SLACK_NS if changed_ns % 1_000_000_000 == 0 else _CLOCK_SLACK_NS // 100
            if max(changed_ns, os.lstat(path).st_mtime_ns) > moment_ns - slack:
                return False
            path = os.path.dirname(path)
    except OSError:
        return False
    return True
