"""Runs the gate that an event calls for. Each gate loads only when it is needed."""

from __future__ import annotations

import os

from pathrule.runtime.checks.findings import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.events import Event
    from pathrule.runtime.planning.plan import Plan
    from pathrule.runtime.trees import WorkTrees


def before_call(event: Event, trees: WorkTrees) -> tuple[Plan, Verdict]:
    """Gate 1. For a command that may go on to write, it also prepares gate 2."""
    from pathrule.runtime.checks.before import check_call
    from pathrule.runtime.planning.calls import plan_call

    plan = plan_call(event.call, event.cwd)
    may_write = bool(event.call.command) and not plan.read_only
    if may_write and (home := trees.home(event.cwd)):
        home.tree.sweep("rules")
    verdict = check_call(event.call, plan, event.cwd, trees)
    watched = any(tree.cache.guarded_folders for tree in trees.opened.values())
    if may_write and watched and not verdict.denies(event.can_ask):
        from pathrule.runtime.aftermath.snapshot import take_snapshot

        take_snapshot(event, plan, trees, verdict)
    return plan, verdict


def after_call(event: Event, trees: WorkTrees) -> Verdict:
    """Gate 2."""
    from pathrule.runtime.events import pending_file

    verdict = Verdict()
    if event.call.command and os.path.exists(file := pending_file(event)):
        from pathrule.runtime.aftermath.review import review

        review(file, trees, verdict)
    return verdict
