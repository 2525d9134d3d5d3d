"""Works out which guarded files a command itself changed, with their content before and after."""

from __future__ import annotations

import os

from pathrule.base.contents import Blobs, Content, on_disk, same_bytes, same_text
from pathrule.base.stamps import ABSENT
from pathrule.cache.trees import RepoPath
from pathrule.gates.after_command.snapshot import is_guarded
from pathrule.gates.differences import Difference
from pathrule.gates.renames import pair_renames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import WorkTree
    from pathrule.gates.after_command.git_moves import GitMoves
    from pathrule.gates.after_command.snapshot import TreeState
    from pathrule.gates.after_command.status import Status

_CLOCK_SLACK_NS = 2_000_000_000


class Attribution:
    """Sorts the paths that may have changed.

    own        What the command wrote itself.
    discarded  Uncommitted edits that a move, such as `git reset --hard`, threw away.
    """

    def __init__(
        self, tree: WorkTree, state: TreeState, now: Status, suspects: list[str], moves: GitMoves
    ) -> None:
        self._state, self._now, self._moves = state, now, moves
        self.own: list[Difference] = []
        self.discarded: list[Difference] = []
        places = [place for place in (RepoPath(tree, path) for path in suspects) if is_guarded(place)]
        if not places:
            return
        paths = [place.path for place in places]
        self._merged, self._stashed = moves.merged(), moves.stashed()
        pairs = [(state["head"], now.head), *self._merged, *moves.committed.values()]
        blobs = Blobs(tree.root)
        self._blobs = {
            commit: blobs.in_commit(commit, paths) for commit in {c for pair in pairs for c in pair}
        }
        for place in places:
            self._sort(place)
        pair_renames(self.own)

    def _sort(self, place: RepoPath) -> None:
        path, state, moves = place.path, self._state, self._moves
        base, left_in = moves.committed.get(path, (self._now.head if moves.moved else state["head"], ""))
        was, kept = state["files"].get(path, (None, ""))
        at_start, at_base = self._blobs[state["head"]].get(path), self._blobs[base].get(path)
        before = at_base if was is None else None if was == ABSENT else on_disk(kept) or Content(-1)
        after = self._blobs[left_in].get(path) if left_in else on_disk(place.absolute)
        if same_bytes(before, after) or (moves.moved and was and before and after and not before.hash()):
            return
        if was is None and not left_in and _untouched_since(place, state["taken_ns"]):
            return
        if self._came_with_a_merge(path, at_base, after, was_clean=was is None):
            return
        difference = Difference(place, before, after, committed=at_base is not None, kept=kept)
        is_a_commits = moves.moved and (
            same_text(after, at_base) or (was is None and same_text(after, at_start))
        )
        if is_a_commits and (was is None or path in self._stashed):
            return
        if is_a_commits and (at_start, at_base) != (None, None):
            self.discarded += [] if path in moves.committed or same_text(before, at_start) else [difference]
        elif not (moves.moved and was is not None and at_start is not at_base):
            # Otherwise it is an uncommitted edit that git carried over to another version of the file.
            self.own.append(difference)

    def _came_with_a_merge(
        self, path: str, ours: Content | None, after: Content | None, *, was_clean: bool
    ) -> bool:
        """Whether the content is the merged side's or, where both sides changed it, may be git's blend."""
        if path in self._now.unmerged and (was_clean or self._moves.moved):
            return True
        for start, end in self._merged:
            common, theirs = self._blobs[start].get(path), self._blobs[end].get(path)
            if common != theirs and (
                same_text(after, theirs) or (was_clean and ours not in (common, theirs))
            ):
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
