"""Plays an example's steps in a scratch folder, through the gates that the hook would run."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pathrule.actions.action import CREATE, DELETE, MODIFY
from pathrule.actions.calls import ToolCall, plan_call
from pathrule.actions.plan import CallPlan
from pathrule.cache.trees import WorkTrees
from pathrule.gates.before_call import check_call
from pathrule.gates.confinement import ConfinedDisk
from pathrule.gates.judge import Judge
from pathrule.gates.planned_call import planned_call
from pathrule.gates.session.calls import CallSteps, enter_runs
from pathrule.gates.session.ledger import Ledger
from pathrule.gates.session.stop import judge_turn
from pathrule.gates.verdict import Verdict, Violation
from pathrule.records.files import is_inside
from pathrule.records.model import ExampleStep


def play(steps: tuple[ExampleStep, ...], root: str, trees: WorkTrees) -> Iterator[list[Violation]]:
    """Yield what each step breaks. Nothing is run, but a step that breaks nothing has its writes made."""
    ledger = Ledger()
    for step in steps:
        verdict = Verdict()
        if step.stop:
            judge_turn(ledger, trees, verdict, can_send_back=True)
        else:
            call = call_of(step, root)
            plan = plan_call(call, root, ConfinedDisk(root))
            verdict, entries = check_call(call, plan, root, trees), CallSteps(plan, root, trees, ledger, "")
            with Judge() as judge:
                verdict.violations += entries.violations(judge)
            if not verdict.violations:
                entries.enter("")
                _write(plan, root)
                enter_runs(ledger, "", int(step.fails), "1 failed" if step.fails else "")
        yield verdict.violations


def call_of(step: ExampleStep, root: str) -> ToolCall:
    return planned_call(
        root, command=step.command, path=step.path, operation=step.operation, text=step.text, tool=""
    )


def _write(plan: CallPlan, root: str) -> None:
    writes = [(action, action.text()) for action in plan.actions if is_inside(action.path, root)]
    for action, text in writes:
        with suppress(OSError, ValueError):
            if action.operation == DELETE:
                os.unlink(action.path)
            elif action.operation in (CREATE, MODIFY):
                os.makedirs(os.path.dirname(action.path), exist_ok=True)
                Path(action.path).write_text(text, "utf-8", "replace")
