"""Runs the gate that an event calls for. Each gate loads only when it is needed."""

from __future__ import annotations

import os

from pathrule.gates.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import WorkTrees
    from pathrule.clients.events import Event


def before_call(event: Event, trees: WorkTrees) -> tuple[CallPlan, Verdict]:
    """Gate 1. For a command that may go on to write, it also prepares gate 2."""
    from pathrule.actions.calls import plan_call
    from pathrule.gates.before_call import check_call

    plan = plan_call(event.call, event.cwd)
    may_write = bool(event.call.command) and not plan.read_only
    if may_write and (home := trees.home(event.cwd)):
        home.tree.sweep("rules")
    verdict = check_call(event.call, plan, event.cwd, trees)
    watched = any(tree.cache.guarded_folders for tree in trees.opened.values())
    if may_write and watched and not verdict.denies(event.can_ask):
        from pathrule.gates.after_command.snapshot import take_snapshot

        take_snapshot(event, plan, trees, verdict)
    return plan, verdict


def after_call(event: Event, trees: WorkTrees) -> Verdict:
    """Gate 2."""
    from pathrule.clients.events import pending_file

    verdict = Verdict()
    if event.call.command and os.path.exists(file := pending_file(event)):
        from pathrule.gates.after_command.review import review

        review(file, trees, verdict)
    return verdict
