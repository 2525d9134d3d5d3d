"""Judges what a finished command changed. It reports, and never reverts."""

from __future__ import annotations

import os
import time

from pathrule.base.git import GitError
from pathrule.base.locks import delete_quietly
from pathrule.base.places import waivers_file
from pathrule.base.stamps import stat_fingerprint
from pathrule.base.text import text_on_disk
from pathrule.cache.reader import Cache, DamagedCache
from pathrule.gates.after_command.status import Status
from pathrule.gates.after_command.stored import ENDED, read_snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import WorkTree, WorkTrees
    from pathrule.gates.after_command.stored import Snapshot, TreeState
    from pathrule.gates.verdict import Verdict

_LONG_NS = 5_000_000_000
"""A client, or its user, may send a command to the background once it has run for so long."""
_NO_SNAPSHOT = (
    "what this command changed was not checked: its snapshot is damaged, or from another version of "
    "pathrule. Run `pathrule check`."
)


def compare_with_snapshot(file: str, trees: WorkTrees, verdict: Verdict) -> None:
    """Add to the verdict what changed since the snapshot in `file` was taken."""
    try:
        os.replace(file, file + ENDED)  # Other agents' gates still find it, and a second handler does not.
    except OSError:
        return
    snapshot = read_snapshot(file + ENDED)
    try:
        if snapshot:
            _review(snapshot, trees, verdict)
        else:
            verdict.skipped.append(_NO_SNAPSHOT)
    finally:
        for each in (file + ENDED, *(state["rules"] for state in (snapshot["trees"] if snapshot else ()))):
            delete_quietly(each)


def _review(snapshot: Snapshot, trees: WorkTrees, verdict: Verdict) -> None:
    lasted_ns = max(time.monotonic_ns() - snapshot["monotonic_ns"], 0)
    # If the clock was set back meanwhile, files written since then seem older than they are.
    snapshot["started_ns"] = min(snapshot["started_ns"], time.time_ns() - lasted_ns)
    for state in snapshot["trees"]:
        if not os.path.isdir(state["root"]):
            continue
        tree = _as_it_was(state, trees)
        if (waivers := text_on_disk(waivers_file(tree.root))) != state["waivers"]:
            from pathrule.gates import self_protection

            if all(rule_id != self_protection.ID for rule_id, _ in snapshot["told"]):
                verdict.violations += self_protection.new_waivers(tree.cache, state["waivers"], waivers)
        if tree.cache.exempts_commands and (snapshot["in_background"] or lasted_ns > _LONG_NS):
            from pathrule.gates.after_command.background import note_background_run

            note_background_run(snapshot, state, tree)
        try:
            _review_tree(snapshot, state, tree, verdict)
        except GitError as error:
            verdict.skipped.append(f"what this command changed could not all be checked ({error}).")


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
    verdict.skipped += state["notices"] + now.notices
    suspects = [
        path
        for path, noted in known.items()
        if stat_fingerprint(os.path.join(tree.root, path), follows=False) != noted[0]
    ]
    suspects += [path for path in now.paths if path not in known]
    if not suspects and (now.head, now.refs.reflog_end()) == (state["head"], state["reflog_end"]):
        return
    from pathrule.gates.after_command.git_moves import GitMoves

    moves = GitMoves(snapshot, state, now)
    if moves.own_commits and tree.cache.judges_commits:
        from pathrule.gates.after_command.commits import report_messages

        report_messages(moves, tree, snapshot, verdict)
    if suspects := list(dict.fromkeys(suspects + [path for path in moves.committed if path not in known])):
        from pathrule.gates.after_command.attribution import Attribution
        from pathrule.gates.after_command.reporting import report

        report(Attribution(tree, snapshot, state, now, moves), suspects, verdict)
