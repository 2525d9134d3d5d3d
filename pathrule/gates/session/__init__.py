"""Follows what a session changes, runs and reads, and judges that at each moment. It holds the stop gate.

This module is the hook's way in, with a function for each event.
"""

from __future__ import annotations

from pathrule.base.places import LEDGER_MARK, digest, leave_mark
from pathrule.clients.events import ledger_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import WorkTrees
    from pathrule.clients.events import Event
    from pathrule.gates.session.ledger import Ledger
    from pathrule.gates.verdict import Verdict


def before_call(event: Event, plan: CallPlan, trees: WorkTrees, verdict: Verdict) -> None:
    """Add to the verdict what is owed by the moments of a call. Unless it is denied, enter the call."""
    from pathrule.gates.judge import Judge
    from pathrule.gates.session.calls import CallSteps

    def work(ledger: Ledger) -> None:
        steps = CallSteps(plan, event.cwd, trees, ledger, event.agent)
        with Judge() as judge:
            verdict.violations += steps.violations(judge)
        verdict.notices += judge.notices
        verdict.exemptions += judge.exemptions
        if not verdict.denies(event.can_ask):
            steps.enter(_call_key(event))

    _with_ledger(event, verdict, work)


def after_command(event: Event, verdict: Verdict) -> None:
    """Enter what a command changed, and how its runs went."""

    def work(ledger: Ledger) -> None:
        from pathrule.gates.session.calls import enter_changes, enter_runs

        enter_changes(ledger, verdict.changes)
        if event.has_ended:
            enter_runs(ledger, _call_key(event), event.status, event.output)

    _with_ledger(event, verdict, work)


def begin_turn(event: Event, verdict: Verdict) -> None:
    """Set apart what has changed so far, so that a turn which changes nothing is never stopped."""

    def work(ledger: Ledger) -> None:
        for tree in ledger.trees.values():
            tree.next_turn()
        if event.prompt:  # A return that the client echoes has none, and is part of the turn.
            ledger.returns = 0

    _with_ledger(event, verdict, work)


def forget_reads(event: Event, verdict: Verdict) -> None:
    """Forget what an agent has read, since its context is new or was compacted."""

    def work(ledger: Ledger) -> None:
        for tree in ledger.trees.values():
            tree.reads.pop(event.agent, None)

    _with_ledger(event, verdict, work)


def end_turn(event: Event, trees: WorkTrees, verdict: Verdict) -> bool:
    """The stop gate. Add what is owed to the verdict, and return whether the agent is sent back."""
    sends_back = False

    def work(ledger: Ledger) -> None:
        nonlocal sends_back
        from pathrule.gates.session.stop import judge_turn

        if not event.stop_id or ledger.last_stop != digest(event.stop_id):
            sends_back = judge_turn(ledger, trees, verdict, can_send_back=event.can_send_back)

    # A return that was not counted could be repeated for ever.
    return _with_ledger(event, verdict, work) and sends_back


def _with_ledger(event: Event, verdict: Verdict, work: Callable[[Ledger], None]) -> bool:
    """Do some work on the session's ledger, and return whether that was saved."""
    from pathrule.gates.session.ledger import Ledger, LedgerFile

    if event.is_trial:
        work(Ledger())
        return False
    try:
        if not event.session:
            raise OSError("the client names no session")
        leave_mark(LEDGER_MARK)
        with LedgerFile(ledger_file(event)) as ledger:
            work(ledger)
            ledger.last_stop = event.stop_id and digest(event.stop_id)
    except OSError as error:
        cause = error.strerror or error
        verdict.notices.append(f"rules about what a session must run, change or read are off ({cause}).")
        return False
    return True


def _call_key(event: Event) -> str:
    return digest(event.call.id)
