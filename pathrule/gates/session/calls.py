"""Judges the moments within a call, and enters the call in the ledger."""

from __future__ import annotations

from pathrule.actions.action import HIDDEN, NOWHERE, READ, RUN, UNAWAITED, WRITES
from pathrule.base.contents import on_disk
from pathrule.base.text import UNKNOWN
from pathrule.checks.subjects import BEFORE_RUN, BEFORE_WRITE, Moment, PastRun
from pathrule.gates.session.failures import reports_failure
from pathrule.gates.session.history import LedgerHistory, head_commit, is_work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pathrule.actions.action import Action, Command
    from pathrule.actions.plan import CallPlan
    from pathrule.base.contents import Content
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath, WorkTree, WorkTrees
    from pathrule.gates.judge import Judge
    from pathrule.gates.session.ledger import Ledger, StartedRun
    from pathrule.gates.verdict import Violation

_WORDS_KEPT = 60
_CHARACTERS_KEPT = 200
_WORDS_SHOWN = 4


class CallSteps:
    """The reads, writes and runs of one call in the work trees that have rules with moments, in order."""

    def __init__(self, plan: CallPlan, cwd: str, trees: WorkTrees, ledger: Ledger, agent: str) -> None:
        self._ledger, self._agent = ledger, agent
        self._steps = [
            (position, action, place)
            for position, action in enumerate(plan.actions)
            if action.operation in (READ, RUN, *WRITES)
            for place in trees.locate(action.path or cwd, action.follows)
            if place.tree.cache.moment_rules and is_work(place)
        ]
        self._writes = [step for step in self._steps if step[1].operation in WRITES]

    def violations(self, judge: Judge) -> list[Violation]:
        found = []
        for position, action, place in self._steps:
            if action.operation != READ and judge.has_time():
                found += self._at(position, action, place, judge)
        return found

    def _at(self, position: int, action: Action, place: RepoPath, judge: Judge) -> list[Violation]:
        """Judge the moment before one write or run."""
        is_run = action.operation == RUN
        trigger = BEFORE_RUN if is_run else BEFORE_WRITE
        rules = [rule for rule in place.tree.moment_rules() if trigger in rule.triggers]
        if not rules:
            return []
        history = self._history(position, action, place.tree)
        command = action.commands[0] if is_run else ()
        shown = " ".join(word for word in command[:_WORDS_SHOWN] if len(word.split()) == 1).replace(
            UNKNOWN, "…"
        )

        def moment(rule: CachedRecord) -> Moment:
            action_text = f"running `{shown}`" if is_run else f"changing {place.path}"
            subject = Moment(trigger, place.path, action_text, lambda: history.changed_in(rule), history)
            subject.command, subject.variables = command, action.variables
            return subject

        def applies(rule: CachedRecord) -> bool:
            """A command concerns the rules of its folder, and those of the files changed so far."""
            return rule.covers(place.parts) or (is_run and history.has_touched(rule))

        return judge.judge(list(filter(applies, rules)), trigger, moment)

    def _history(self, position: int, action: Action, tree: WorkTree) -> LedgerHistory:
        awaited = [
            (PastRun(run.commands[0], run.variables, True), self._written(tree, at, position))
            for at, run, place in self._steps
            if run.operation == RUN
            and place.tree is tree
            and run.status_goes != UNAWAITED
            and any(first <= at < end for first, end in action.awaits)
        ]
        written = self._written(tree, -1, position)
        return LedgerHistory(tree, self._ledger.at(tree.root), self._agent, written, awaited)

    def _written(self, tree: WorkTree, start: int, end: float = float("inf")) -> tuple[str, ...]:
        """The files written between two positions, less those that the command at `start` writes itself."""
        own = next((action.commands for at, action, _ in self._steps if at == start), ())
        return tuple(
            place.path
            for at, action, place in self._writes
            if start <= at < end and place.tree is tree and not (own and own[-1] in action.commands)
        )

    def enter(self, call_id: str) -> None:
        """Note that the call goes ahead."""
        started: list[StartedRun] = []
        for position, action, place in self._steps:
            if action.operation in WRITES and not action.tree:
                _touch(self._ledger, place, on_disk(place.absolute))
            elif action.operation == READ and action.goes_to() != NOWHERE:
                self._ledger.at(place.tree.root).reads.setdefault(self._agent, set()).add(place.path)
            elif action.operation == RUN and action.status_goes != UNAWAITED:
                key = _shortened(action.commands[0]), _shortened(action.variables)
                written = self._written(place.tree, position)
                started.append(
                    (place.tree.root, key, action.status_goes == HIDDEN, bool(action.awaits), written)
                )
        if started:
            self._ledger.start(call_id, started)


def enter_changes(ledger: Ledger, changes: Iterable[tuple[RepoPath, Content | None]]) -> None:
    """Note what a command has changed."""
    for place, before in changes:
        if place.tree.cache.moment_rules and is_work(place):
            _touch(ledger, place, before)


def enter_runs(ledger: Ledger, call_id: str, status: int | None, output: str) -> None:
    """Note how each run of a call went, from the exit status of its line, if known, and its output."""
    runs = ledger.started.pop(call_id, [])
    looks_failed = (status is None or any(run[2] for run in runs)) and reports_failure(output)
    for root in {run[0] for run in runs}:
        tree = ledger.at(root)
        tree.look()
        for _, key, is_hidden, waits, written_after in (run for run in runs if run[0] == root):
            if is_hidden or status is None:
                # After `A && B | tail` has failed, B may never have started.
                tree.add_run(key, not (looks_failed or (waits and status)), written_after)
            else:
                tree.add_run(key, status == 0, written_after)
        tree.tick += 1


def _touch(ledger: Ledger, place: RepoPath, before: Content | None) -> None:
    tree = ledger.at(place.tree.root)
    if not tree.versions:
        tree.first_commit = head_commit(tree.root)
    tree.touch(place.path, before)


def _shortened(words: Command) -> Command:
    return tuple(word[:_CHARACTERS_KEPT] for word in words[:_WORDS_KEPT])
