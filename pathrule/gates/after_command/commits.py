"""Judges the messages of the commits that a command made."""

from __future__ import annotations

from pathrule.base.git_log import log_of
from pathrule.cache.trees import RepoPath, WorkTrees
from pathrule.gates.judge import Judge
from pathrule.gates.messages import WITH_FILES, of_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import WorkTree
    from pathrule.gates.after_command.git_moves import GitMoves
    from pathrule.gates.after_command.stored import Snapshot
    from pathrule.gates.verdict import Verdict


def report_messages(moves: GitMoves, tree: WorkTree, snapshot: Snapshot, verdict: Verdict) -> None:
    """Leave out what was said before the command, and a message that it only kept or has since replaced."""
    replaced = list(moves.amended.values())
    commits = {each.hash: each for each in log_of(tree.root, moves.own_commits + replaced, *WITH_FILES)}
    inherited = {commits[each].message for each in replaced if each not in moves.own_commits}
    told, folder = {rule_id for rule_id, _ in snapshot["told"]}, _folder(tree, snapshot)
    with Judge() as judge:
        for commit in (commits[each] for each in moves.own_commits if each not in replaced):
            if commit.hash not in moves.amended or commit.message not in inherited:
                found = of_commit(commit, folder, judge)
                verdict.violations += [each for each in found if each.rule.id not in told]
    verdict.skipped += judge.notices
    verdict.exemptions += judge.exemptions


def _folder(tree: WorkTree, snapshot: Snapshot) -> RepoPath:
    """The one folder in which all steps ran that could have made the commits; else the root."""
    first, *others = {folder for folder, _ in snapshot["opaque"]} or {""}
    places = [] if others or not first else WorkTrees.of(tree.cache).locate(first)
    return RepoPath(tree, places[0].path if places else "")
