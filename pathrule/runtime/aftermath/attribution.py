"""Works out which guarded files a command itself changed, with their content before and after."""

from __future__ import annotations

import os

from pathrule.runtime.aftermath.snapshot import is_guarded
from pathrule.runtime.checks.differences import Difference, pair_renames
from pathrule.runtime.contents import UNREAD, read_blobs, read_file
from pathrule.runtime.stamps import ABSENT
from pathrule.runtime.text import decode
from pathrule.runtime.trees import Spot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.aftermath.history import History
    from pathrule.runtime.aftermath.snapshot import TreeState
    from pathrule.runtime.trees import WorkTree

_CLOCK_SLACK_NS = 2_000_000_000


def own_differences(
    tree: WorkTree, state: TreeState, head: str, suspects: list[str], history: History
) -> list[Difference]:
    """`suspects` are the paths that may have changed, and `head` is the commit that is checked out now."""
    paths = [path for path in suspects if path not in history.brought and is_guarded(Spot(tree, path))]
    commits = {state["head"], head, *(commit for path in paths for commit in history.committed.get(path, ()))}
    blobs = {commit: read_blobs(tree.root, commit, paths) for commit in commits}
    differences = []
    for path in paths:
        spot = Spot(tree, path)
        base, left_in = history.committed.get(path, (head if history.moved else state["head"], ""))
        was, kept = state["files"].get(path, (None, ""))
        at_start, at_base = blobs[state["head"]].get(path), blobs[base].get(path)
        before = at_base if was is None else None if was == ABSENT else read_file(kept) if kept else UNREAD
        after = blobs[left_in].get(path) if left_in else read_file(spot.absolute)
        if was is None and not left_in and _untouched_since(spot, state["taken_ns"]):
            continue
        if before == after != UNREAD:
            continue
        if history.moved:
            # It is the version of either commit, or an uncommitted edit that git carried across.
            carried = was is not None and at_start != at_base
            if carried or _same(after, at_base) or (was is None and _same(after, at_start)):
                continue
        differences.append(Difference(spot, before, after, committed=at_base is not None, kept=kept))
    pair_renames(differences)
    return differences


def _same(one: bytes | None, other: bytes | None) -> bool:
    """git may check a file out with other line endings than it stores."""
    return one == other or (one is not None and other is not None and decode(one) == decode(other))


def _untouched_since(spot: Spot, moment_ns: int) -> bool:
    """A file can be new to git's listing and yet old, when `.gitignore` changed or the listing was cut."""
    path = spot.absolute
    try:
        while len(path) > len(spot.tree.root):
            changed_ns = os.lstat(path).st_ctime_ns
            slack = _CLOCK_SLACK_NS if changed_ns % 1_000_000_000 == 0 else _CLOCK_SLACK_NS // 100
            if max(changed_ns, os.lstat(path).st_mtime_ns) > moment_ns - slack:
                return False
            path = os.path.dirname(path)
    except OSError:
        return False
    return True
