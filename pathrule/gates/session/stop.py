"""The stop gate: what the agent still owes when it ends its turn, and whether it is sent back for that."""

from __future__ import annotations

import os

from pathrule.base.wording import some_of
from pathrule.checks.subjects import STOP, Moment
from pathrule.gates.judge import Judge
from pathrule.gates.session.history import LedgerHistory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import WorkTree, WorkTrees
    from pathrule.gates.session.ledger import Ledger, TreeLedger
    from pathrule.gates.verdict import Verdict, Violation

MOST_RETURNS = 3


def judge_turn(ledger: Ledger, trees: WorkTrees, verdict: Verdict, *, can_send_back: bool) -> bool:
    """Add what is owed to the verdict, and return whether the agent is sent back.

    It is sent back only for a rule whose scope it has changed since the turn began, or since it was last
    sent back. A turn that changed nothing there is owed nothing, unless it was sent back before.
    """
    lately = {
        own: own.next_turn() for own in ledger.trees.values() if own.versions and os.path.isdir(own.root)
    }
    if not (ledger.returns or any(lately.values())):
        return False
    fresh: list[Violation] = []
    with Judge() as judge:
        for own, paths in lately.items():
            tree = trees.at(own.root)
            tree.sweep("rules")
            owed = _owed(tree, own, judge)
            changed = list(map(tree.cache.parts, paths))
            verdict.violations += owed
            fresh += [each for each in owed if any(map(each.rule.covers, changed))]
    if not (fresh or ledger.returns):
        verdict.violations = []
    verdict.notices += judge.notices
    verdict.exemptions += judge.exemptions
    sends_back = can_send_back and ledger.returns < MOST_RETURNS and any(each.rule.binding for each in fresh)
    ledger.returns = ledger.returns + 1 if sends_back else 0
    return sends_back


def missing_hook(tree: WorkTree, client: str) -> tuple[str, str] | None:
    """Return a fault and the command that mends it, if a rule needs a stop hook that the client lacks."""
    from pathrule.clients.registration import without_turn_end

    ids = [rule.id for rule in tree.moment_rules() if STOP in rule.triggers]
    if not ids or not (outdated := without_turn_end(client, tree.root)):
        return None
    file, init = outdated
    rules = f"rule {some_of(ids, 1)}"
    return f"{file} has no hook for the end of a turn, so nothing is checked then for {rules}", init


def _owed(tree: WorkTree, ledger: TreeLedger, judge: Judge) -> list[Violation]:
    history = LedgerHistory(tree, ledger, has_looked=True)
    return judge.judge(
        [rule for rule in tree.moment_rules() if STOP in rule.triggers and history.has_touched(rule)],
        STOP,
        lambda rule: Moment(STOP, "", "ending the turn", lambda: history.changed_in(rule), history),
    )
