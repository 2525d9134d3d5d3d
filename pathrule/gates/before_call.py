"""The before-call gate: what a call would break, as far as that can be worked out before it runs."""

from __future__ import annotations

import os

from pathrule.actions.action import CREATE, DELETE, MODIFY, READ, RUN, WRITES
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
    home = trees.locate_cwd(cwd)
    with Judge() as judge:
        findings = judge.tool(home, call.tool, call.aliases) if home else []
        for action in plan.actions:
            if action.operation == RUN:
                findings += _command_findings(action, home, trees, judge)
            elif action.operation == READ:
                for spot in trees.locate(action.path):
                    read = Change(spot, READ, committed=spot.is_committed, commands=action.commands)
                    findings += judge.change(read)
        if writes := [action for action in plan.actions if action.operation in WRITES]:
            findings += _write_findings(writes, plan, home, trees, judge)
    if writes or "pathrule" in call.command.lower() or (plan.opaque and "git" in call.command):
        from pathrule.gates.self_protection import call_findings

        findings += call_findings(call, plan, home, trees)
    verdict = Verdict()
    verdict.violations, verdict.notices = findings, plan.notices + judge.notices
    return verdict


def _command_findings(
    action: Action, home: RepoPath | None, trees: WorkTrees, judge: Judge
) -> list[Violation]:
    """A command whose folder is unknown is held to the rules of the whole repository."""
    folders = trees.locate(action.path or (home.tree.root if home else ""))
    return [
        finding
        for folder in folders
        for command in action.commands[:1]
        for finding in judge.command(folder, command)
    ]


def _write_findings(
    writes: list[Action], plan: CallPlan, home: RepoPath | None, trees: WorkTrees, judge: Judge
) -> list[Violation]:
    if any(action.tree for action in writes):
        from pathrule.gates.folders import file_by_file

        writes = file_by_file(writes, plan, home, trees)
    located = [(action, spot) for action in writes for spot in trees.locate(action.path, action.follows)]
    last = {spot.absolute: action for action, spot in located}
    findings = []
    for action, spot in located:
        change = _written(spot, action, plan, trees, is_last=last[spot.absolute] is action)
        if change and (found := judge.change(change)):
            from pathrule.gates.reports import undoes_a_report

            findings += [] if undoes_a_report(spot.absolute, last[spot.absolute]) else found
    return findings


def _written(
    spot: RepoPath, action: Action, plan: CallPlan, trees: WorkTrees, *, is_last: bool
) -> Change | None:
    """The write as a difference from the disk as it is now, whatever steps of the call lead there."""
    exists = os.path.lexists(spot.absolute)
    if action.operation == DELETE:
        return Change(spot, DELETE, committed=spot.is_committed, commands=action.commands) if exists else None
    moved = action.origin and (action.moved or not plan.exists(action.origin))
    origins = trees.locate(action.origin, follows=False) if moved else []
    return Change(
        spot,
        MODIFY if exists else CREATE,
        before=lambda: text_on_disk(spot.absolute),
        after=action.text if is_last else None,
        committed=spot.is_committed,
        commands=action.commands,
        renamed_from=(origins[-1], lambda: text_on_disk(action.origin)) if origins else None,
    )


def guard_call(event: Event, trees: WorkTrees) -> tuple[CallPlan, Verdict]:
    """Judge a call. If it is a command that may go on to write, take the after-command gate's snapshot."""

    plan = plan_call(event.call, event.cwd)
    may_write = bool(event.call.command) and not plan.read_only
    if may_write and (home := trees.locate_cwd(event.cwd)):
        home.tree.sweep("rules")
    verdict = check_call(event.call, plan, event.cwd, trees)
    watched = any(tree.cache.guarded_folders for tree in trees.opened.values())
    if may_write and watched and not verdict.denies(event.can_ask):
        from pathrule.gates.after_command.snapshot import take_snapshot

        take_snapshot(event, plan, trees, verdict)
    return plan, verdict
