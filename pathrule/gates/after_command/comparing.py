"""Judges what a finished command changed. It reports, and never reverts."""

from __future__ import annotations

import marshal
import os

from pathrule.base.git import GitError
from pathrule.base.stamps import stat_fingerprint
from pathrule.cache.reader import Cache, DamagedCache
from pathrule.gates.after_command.status import Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pathrule.cache.trees import WorkTree, WorkTrees
    from pathrule.gates.after_command.snapshot import Snapshot, TreeState
    from pathrule.gates.verdict import Verdict

_MOST_FILES = 5000


def compare_with_snapshot(file: str, trees: WorkTrees, verdict: Verdict) -> None:
    """Add to the verdict what changed since the snapshot in `file` was taken."""
    try:
        with open(file, "rb") as stored:
            snapshot: Snapshot = marshal.loads(stored.read())
        os.unlink(file)
    except (OSError, EOFError, ValueError, TypeError):
        return
    for state in map(_with_defaults, snapshot["trees"]):
        try:
            if os.path.isdir(state["root"]):
                _review_tree(snapshot, state, _as_it_was(state, trees), verdict)
        except GitError as error:
            verdict.notices.append(f"what a command changed could not be checked ({error}).")
        try:
            os.unlink(state["rules"])
        except OSError:
            pass


def _with_defaults(state: Any) -> TreeState:
    """Fill in what a snapshot lacks if the command upgraded pathrule."""
    state.setdefault("stash_log", "".join(f"{each} {each}\n" for each in state.get("stashes", ())).encode())
    state.setdefault("repositories", [])
    return state  # type: ignore[no-any-return]


def _as_it_was(state: TreeState, trees: WorkTrees) -> WorkTree:
    try:
        return trees.pin(Cache.open(state["root"], state["rules"]))
    except DamagedCache:
        return trees.at(state["root"])


def _review_tree(snapshot: Snapshot, state: TreeState, tree: WorkTree, verdict: Verdict) -> None:
    now, known = Status(tree), state["files"]
    for path in now.repositories:
        if path not in state["repositories"]:
            now.add_repository(path)
    suspects = [
        path
        for path, (was, _) in known.items()
        if stat_fingerprint(os.path.join(tree.root, path), follows=False) != was
    ]
    suspects += [path for path in now.paths if path not in known]
    if not suspects and (now.head, now.reflog_size) == (state["head"], state["reflog_size"]):
        return
    from pathrule.gates.after_command.git_moves import GitMoves

    moves = GitMoves(snapshot, state, now)
    suspects = list(dict.fromkeys(suspects + [path for path in moves.committed if path not in known]))
    if not suspects:
        return
    if len(suspects) > _MOST_FILES:
        verdict.notices.append(
            f"a command changed over {_MOST_FILES:,} files. Run `pathrule check` to check them all."
        )
    from pathrule.gates.after_command.attribution import Attribution
    from pathrule.gates.after_command.reporting import report

    report(Attribution(tree, state, now, suspects[:_MOST_FILES], moves), snapshot, verdict)
