"""Works out which guarded files a command itself changed, with their content before and after."""

from __future__ import annotations

import os

from pathrule.runtime.actions import CREATE, DELETE, MODIFY, UNKNOWN
from pathrule.runtime.aftermath.snapshot import content_of, is_guarded, own_stamp
from pathrule.runtime.blobs import read_blobs
from pathrule.runtime.stamps import ABSENT
from pathrule.runtime.text import decode
from pathrule.runtime.trees import Spot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.aftermath.history import History
    from pathrule.runtime.aftermath.snapshot import TreeState
    from pathrule.runtime.trees import WorkTree

_UNREAD = UNKNOWN.encode()
"""The content of a file that exists, but is too large or was not kept."""
_CLOCK_SLACK_NS = 2_000_000_000
_SIMILAR = 0.5
_MOST_PAIRS = 10_000


class Difference:
    """The texts are None where there is no file. `kept` is the copy of what was not in git."""

    def __init__(
        self, spot: Spot, before: bytes | None, after: bytes | None, kept: str, committed: bool
    ) -> None:
        self.spot = spot
        self.before = None if before is None else decode(before)
        self.after = None if after is None else decode(after)
        self.kept = kept
        self.committed = committed
        self.operation = CREATE if before is None else DELETE if after is None else MODIFY
        self.renamed_from: Difference | None = None


def own_differences(
    tree: WorkTree, state: TreeState, head: str, suspects: list[str], history: History
) -> list[Difference]:
    """`suspects` are the paths that may have changed, and `head` is the commit that is checked out now."""
    paths = [path for path in suspects if path not in history.brought and is_guarded(Spot(tree, path))]
    commits = {state["head"], head, *(commit for path in paths for commit in history.committed.get(path, ()))}
    blobs = {commit: _blobs(tree.root, commit, paths) for commit in commits}
    differences = []
    for path in paths:
        spot = Spot(tree, path)
        base, left_in = history.committed.get(path, (head if history.moved else state["head"], ""))
        was, kept = state["files"].get(path, (None, ""))
        at_start, at_base = blobs[state["head"]].get(path), blobs[base].get(path)
        before = at_base if was is None else None if was == ABSENT else _on_disk(kept) if kept else _UNREAD
        after = blobs[left_in].get(path) if left_in else _on_disk(spot.absolute)
        if was is None and not left_in and _untouched_since(spot, state["taken_ns"]):
            continue
        if before == after != _UNREAD:
            continue
        if history.moved:
            # It is the version of either commit, or an uncommitted edit that git carried across.
            carried = was is not None and at_start != at_base
            if carried or _same(after, at_base) or (was is None and _same(after, at_start)):
                continue
        differences.append(Difference(spot, before, after, kept, at_base is not None))
    _pair_renames(differences)
    return differences


def _blobs(root: str, commit: str, paths: list[str]) -> dict[str, bytes]:
    return {path: _UNREAD if data is None else data for path, data in read_blobs(root, commit, paths).items()}


def _on_disk(path: str) -> bytes | None:
    content = content_of(path)
    is_file = own_stamp(path) != ABSENT and not os.path.isdir(path)
    return _UNREAD if content is None and is_file else content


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


def _pair_renames(differences: list[Difference]) -> None:
    """Take a new file for a deleted one if the two are equal or share most of their lines."""
    deleted = [one for one in differences if one.operation == DELETE]
    created = [one for one in differences if one.operation == CREATE]
    by_text = {one.before: one for one in deleted}
    for new in created:
        new.renamed_from = by_text.pop(new.after, None)
    unpaired = [one for one in created if not one.renamed_from]
    if len(unpaired) * len(by_text) > _MOST_PAIRS:
        return
    lines = {old: set((old.before or "").splitlines()) for old in by_text.values()}
    for new in unpaired:
        own = set((new.after or "").splitlines())
        shares = {old: len(own & its) / max(len(own), len(its), 1) for old, its in lines.items()}
        if shares and max(shares.values()) >= _SIMILAR:
            new.renamed_from = max(shares, key=shares.__getitem__)
            del lines[new.renamed_from]
