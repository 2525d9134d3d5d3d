"""The before-call gate: what a call would break, as far as that can be worked out before it runs."""

from __future__ import annotations

import os

from pathrule.actions.action import CREATE, DELETE, MODIFY, NOWHERE, READ, RUN, WRITES
from pathrule.actions.calls import plan_call
from pathrule.actions.plan import CallPlan
from pathrule.base.text import text_on_disk
from pathrule.gates.judge import Change, Judge
from pathrule.gates.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action
    from pathrule.actions.calls import ToolCall
    from pathrule.cache.trees import RepoPath, WorkTrees
    from pathrule.clients.events import Event
    from pathrule.gates.verdict import Violation


def check_call(call: ToolCall, plan: CallPlan, cwd: str, trees: WorkTrees) -> Verdict:
    """Judge a call's tool, commands, reads and writes, and whether it would lift a rule."""
    session_cwd = trees.locate_cwd(cwd)
    with Judge() as judge:
        violations = judge.tool(session_cwd, call.tool, call.aliases) if session_cwd else []
        for action in plan.actions:
            if action.operation == RUN:
                violations += _command_violations(action, session_cwd, trees, judge)
            elif action.operation == READ:
                violations += _read_violations(action, trees, judge)
        if writes := [action for action in plan.actions if action.operation in WRITES]:
            violations += _write_violations(writes, plan, session_cwd, trees, judge)
    if writes or "pathrule" in call.command.lower() or (plan.opaque and "git" in call.command):
        from pathrule.gates.self_protection import call_violations

        violations += call_violations(call, plan, session_cwd, trees)
    verdict = Verdict()
    verdict.violations, verdict.notices = violations, plan.notices + judge.notices
    return verdict


def _command_violations(
    action: Action, session_cwd: RepoPath | None, trees: WorkTrees, judge: Judge
) -> list[Violation]:
    """Judge a command. One whose folder is unknown is held to the rules of the whole repository."""
    folders = trees.locate(action.path or (session_cwd.tree.root if session_cwd else ""))
    return [
        violation
        for folder in folders
        for command in action.commands[:1]
        for violation in judge.command(folder, command)
    ]


def _read_violations(action: Action, trees: WorkTrees, judge: Judge) -> list[Violation]:
    """Judge a read. It breaks no rule if its content goes nowhere, or to a file that is guarded as well."""

    def judged(place: RepoPath) -> list[Violation]:
        return judge.change(Change(place, READ, committed=place.is_committed, commands=action.commands))

    found = [violation for place in trees.locate(action.path) for violation in judged(place)]
    if not found or (destination := action.goes_to()) == NOWHERE:
        return []
    if os.path.isdir(action.path):
        # A folder is as secret as the files in it: a virtual environment may be called `.env`.
        inside = [each for place in trees.locate(action.path) for each in judged(place.below("*"))]
        return [violation for violation in found if any(each.rule.id == violation.rule.id for each in inside)]
    guards = [{each.rule.enforcement for each in judged(place)} for place in trees.locate(destination)]
    return [
        violation
        for violation in found
        if not guards or any(levels.isdisjoint({"strict", violation.rule.enforcement}) for levels in guards)
    ]


def _write_violations(
    writes: list[Action], plan: CallPlan, session_cwd: RepoPath | None, trees: WorkTrees, judge: Judge
) -> list[Violation]:
    if any(action.tree for action in writes):
        from pathrule.gates.folders import file_by_file

        writes = file_by_file(writes, plan, session_cwd, trees)
    located = [(action, place) for action in writes for place in trees.locate(action.path, action.follows)]
    last = {place.absolute: action for action, place in located}
    violations = []
    for action, place in located:
        change = _as_change(place, action, plan, trees, is_last=last[place.absolute] is action)
        if change and (found := judge.change(change)):
            from pathrule.gates.reports import undoes_a_report

            violations += [] if undoes_a_report(place.absolute, last[place.absolute]) else found
    return violations


def _as_change(
    place: RepoPath, action: Action, plan: CallPlan, trees: WorkTrees, *, is_last: bool
) -> Change | None:
    """The write as a difference from the disk as it is now, whatever steps of the call lead there."""
    exists = os.path.lexists(place.absolute)
    if action.operation == DELETE:
        return (
            Change(place, DELETE, committed=place.is_committed, commands=action.commands) if exists else None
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
        renamed_from=(origins[-1], lambda: text_on_disk(action.origin)) if origins else None,
    )


def guard_call(event: Event, trees: WorkTrees) -> tuple[CallPlan, Verdict]:
    """Judge a call. If it is a command that may go on to write, take the after-command gate's snapshot."""

    plan = plan_call(event.call, event.cwd)
    may_write = bool(event.call.command) and not plan.read_only
    if may_write and (session_cwd := trees.locate_cwd(event.cwd)):
        session_cwd.tree.sweep("rules")
    verdict = check_call(event.call, plan, event.cwd, trees)
    watched = any(tree.cache.guarded_folders for tree in trees.opened.values())
    if may_write and watched and not verdict.denies(event.can_ask):
        from pathrule.gates.after_command.snapshot import take_snapshot

        take_snapshot(event, plan, trees, verdict)
    return plan, verdict
