"""The before-call gate: what a call would break, as far as that can be worked out before it runs."""

from __future__ import annotations

import os

from pathrule.actions.action import CREATE, DELETE, MESSAGES, MODIFY, NOWHERE, READ, RUN, WRITES
from pathrule.actions.calls import plan_call
from pathrule.actions.plan import CallPlan
from pathrule.base.text import text_on_disk
from pathrule.gates.judge import Change, Judge
from pathrule.gates.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Action
    from pathrule.actions.calls import ToolCall
    from pathrule.cache.trees import RepoPath, WorkTrees
    from pathrule.clients.events import Event
    from pathrule.gates.verdict import Violation


def guard_call(event: Event, trees: WorkTrees) -> tuple[CallPlan, Verdict]:
    """Judge a call. If it is a command that may go on to write, take the after-command gate's snapshot.

    The snapshot comes before the text checks, so that slow ones cannot cost the call both gates.
    """
    plan, verdict, snapshot = plan_call(event.call, event.cwd), Verdict(), None
    may_write = bool(event.call.command) and not plan.read_only
    if may_write and (session_cwd := trees.locate_cwd(event.cwd)):
        session_cwd.tree.sweep("rules")
    with Judge() as judge:
        writes = _Writes(plan, trees, judge, verdict)
        _check_without_text(event.call, event.cwd, writes)
        watched = any(tree.cache.watches_commands for tree in trees.opened.values())
        if may_write and watched and _goes_on(event, verdict):
            from pathrule.gates.after_command.snapshot import take_snapshot

            snapshot = take_snapshot(event, plan, trees, verdict)
        writes.check_texts()
    verdict.skipped += plan.notices + judge.notices
    verdict.exemptions += judge.exemptions
    if plan.actions and any(tree.cache.moment_rules for tree in trees.opened.values()):
        from pathrule.gates import session

        session.before_call(event, plan, trees, verdict)
    if snapshot:
        snapshot.update(verdict)
    elif verdict.violations and not event.call.command and _goes_on(event, verdict):
        from pathrule.gates.after_command.permits import permit_write

        for action in writes.actions:
            for place in trees.locate(action.path, action.follows):
                permit_write(event, place, action)
    return plan, verdict


def _goes_on(event: Event, verdict: Verdict) -> bool:
    """Whether the call may really be made."""
    return not event.is_trial and not verdict.denies(event.can_ask)


def check_call(call: ToolCall, plan: CallPlan, cwd: str, trees: WorkTrees) -> Verdict:
    """Judge a call's tool, commands, reads and writes, and whether it would lift a rule."""
    verdict = Verdict()
    with Judge() as judge:
        writes = _Writes(plan, trees, judge, verdict)
        _check_without_text(call, cwd, writes)
        writes.check_texts()
    verdict.skipped += plan.notices + judge.notices
    verdict.exemptions += judge.exemptions
    return verdict


def _check_without_text(call: ToolCall, cwd: str, writes: _Writes) -> None:
    """Add to the verdict all that the quick checks find."""
    plan, trees, judge, violations = writes.plan, writes.trees, writes.judge, writes.verdict.violations
    session_cwd = trees.locate_cwd(cwd)
    violations += judge.tool(session_cwd, call.tool, call.aliases) if session_cwd else []
    for action in plan.actions:
        if action.operation == RUN:
            violations += _command_violations(action, plan, session_cwd, trees, judge)
        elif action.operation == READ:
            violations += _read_violations(action, trees, judge)
    if writes.actions or "pathrule" in call.command.lower() or (plan.opaque and "git" in call.command):
        from pathrule.gates.self_protection import call_violations

        violations += call_violations(call, plan, session_cwd, trees)
    if writes.verdict.enforcement == "strict":
        judge.hurry()
    writes.check_paths(session_cwd)


def _command_violations(
    action: Action, plan: CallPlan, session_cwd: RepoPath | None, trees: WorkTrees, judge: Judge
) -> list[Violation]:
    """Judge a command. One whose folder is unknown is held to the rules of the whole repository."""
    folders = trees.locate(action.path or (session_cwd.tree.root if session_cwd else ""))
    violations = [violation for folder in folders for violation in judge.command(folder, action, plan)]
    for folder in folders:
        if folder.tree.cache.judges_commits or any(
            not rule.triggers.isdisjoint(MESSAGES) for rule in folder.records
        ):
            from pathrule.gates.messages import of_command

            violations += of_command(action, plan, folder, judge)
    return violations


def _read_violations(action: Action, trees: WorkTrees, judge: Judge) -> list[Violation]:
    """Judge a read. It breaks no rule if its content goes nowhere, or to a file that is guarded as well."""
    found = [violation for place in trees.locate(action.path) for violation in judge.read(place, action)]
    if not found or (destination := action.goes_to()) == NOWHERE:
        return []
    if os.path.isdir(action.path):
        # A folder is as secret as the files in it: a virtual environment may be called `.env`.
        inside = [
            each for place in trees.locate(action.path) for each in judge.read(place.below("*"), action)
        ]
        return [violation for violation in found if any(each.rule.id == violation.rule.id for each in inside)]
    guards = [
        {each.rule.enforcement for each in judge.read(place, action)} for place in trees.locate(destination)
    ]
    return [
        violation
        for violation in found
        if not guards or any(levels.isdisjoint({"strict", violation.rule.enforcement}) for levels in guards)
    ]


class _Writes:
    """Judges a call's writes into `verdict`: all of them by path, and later by text."""

    def __init__(self, plan: CallPlan, trees: WorkTrees, judge: Judge, verdict: Verdict) -> None:
        self.plan, self.trees, self.judge, self.verdict = plan, trees, judge, verdict
        self.actions = [action for action in plan.actions if action.operation in WRITES]
        self._last: dict[str, Action] = {}
        self._changes: list[list[Change]] = []

    def check_paths(self, session_cwd: RepoPath | None) -> None:
        """Go through the writes from the last, since only a file's last write tells how it ends up."""
        found: list[list[Violation]] = []
        for step in reversed(self.actions):
            self._changes.insert(0, [])
            found.insert(0, [])
            for action in self._file_actions(step, session_cwd):
                for place in self.trees.locate(action.path, action.follows):
                    is_last = self._last.setdefault(place.absolute, action) is action
                    if change := _as_change(place, action, self.plan, self.trees, is_last=is_last):
                        found[0] += self._counting(change, self.judge.by_path(change))
                        self._changes[0] += [change] if change.after else []
        self.verdict.violations += [violation for violations in found for violation in violations]

    def check_texts(self) -> None:
        for change, found in self.judge.by_text(change for changes in self._changes for change in changes):
            self.verdict.violations += self._counting(change, found)

    def _file_actions(self, step: Action, session_cwd: RepoPath | None) -> Iterator[Action]:
        """The step's action on each file, for as long as the judge has time."""
        if step.tree:
            from pathrule.gates.folders import file_by_file

        for action in file_by_file(step, session_cwd, self.trees, self.judge) if step.tree else [step]:
            if self.judge.has_time():
                yield action
                continue
            for place in self.trees.locate(step.path, step.follows):
                for rule in place.tree.checking_below(place.parts) if step.tree else place.records:
                    if rule.guards_files:
                        self.judge.skip(rule, place.path or ".")
            return

    def _counting(self, change: Change, found: list[Violation]) -> list[Violation]:
        """The violations, unless the call only undoes a change that was reported."""
        if not found:
            return []
        from pathrule.gates.reports import undoes_a_report

        if undoes_a_report(change.file.absolute, self._last[change.file.absolute]):
            return []
        if any(violation.rule.enforcement == "strict" for violation in found):
            self.judge.hurry()
        return found


def _as_change(
    place: RepoPath, action: Action, plan: CallPlan, trees: WorkTrees, *, is_last: bool
) -> Change | None:
    """The write as a difference from the disk as it is now, whatever steps of the call lead there."""
    exists = os.path.lexists(place.absolute)
    if action.operation == DELETE:
        return (
            Change(
                place,
                DELETE,
                committed=place.is_committed,
                commands=action.commands,
                variables=action.variables,
            )
            if exists
            else None
        )
    moved = action.origin and (action.moved or not plan.exists(action.origin))
    origins = trees.locate(action.origin, follows=False) if moved else []
    return Change(
        place,
        MODIFY if exists else CREATE,
        before=lambda: text_on_disk(place.absolute),
        after=action.text if is_last else None,
        committed=place.is_committed,
        commands=action.commands,
        variables=action.variables,
        renamed_from=(origins[-1], lambda: text_on_disk(action.origin)) if origins else None,
    )
