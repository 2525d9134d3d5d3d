"""The verdict that the hook would give on one call, without making the call."""

from __future__ import annotations

import os

from pathrule.actions.calls import ToolCall, plan_call
from pathrule.actions.edits import plan_write
from pathrule.actions.plan import CallPlan
from pathrule.base.errors import UserError
from pathrule.cache.trees import WorkTrees
from pathrule.gates.before_call import check_call
from pathrule.gates.results import CheckResult, ReportedViolation, Waiver
from pathrule.index.refresh import fresh_cache
from pathrule.records.files import is_inside
from pathrule.records.model import Operation
from pathrule.workspace import Workspace

_NOT_ALL_KNOWN = "Not all that this command writes can be told in advance; the hook checks that after it ran."


def check_action(
    workspace: Workspace,
    *,
    command: str = "",
    path: str = "",
    operation: Operation | None = None,
    text: str | None = None,
    tool: str = "",
) -> CheckResult:
    """Judge a shell command, a tool's name, or an operation on a path (without one: writing `text`)."""
    if [bool(command), bool(path), bool(tool)].count(True) != 1:
        raise UserError("give exactly one of a command, a path and a tool to check")
    if "\0" in path:
        raise UserError("no file can have a NUL character in its name; correct the path")
    call = planned_call(workspace.cwd, command=command, path=path, operation=operation, text=text, tool=tool)
    plan = plan_call(call, workspace.cwd)
    verdict = check_call(call, plan, workspace.cwd, _trees(workspace, path))
    seen = [each for each in verdict.violations if each.rule.layer in workspace.layers]
    reported = {(reported.rule, reported.message): reported for reported in map(ReportedViolation.of, seen)}
    notices = verdict.notices + verdict.skipped + ([_NOT_ALL_KNOWN] if plan.opaque else [])
    waivers = Waiver.of([each for each in verdict.exemptions if each.rule.layer in workspace.layers])
    return CheckResult(findings=list(reported.values()), waivers=waivers, notices=notices)


def _trees(workspace: Workspace, path: str) -> WorkTrees:
    """The work trees to judge by: each path's own, as in the hook, or only this one for a remote caller."""
    if not workspace.is_remote:
        trees = WorkTrees(fresh_cache)
        trees.pin(workspace.cache())
        return trees
    if not is_inside(os.path.join(workspace.cwd, path), workspace.root):
        raise UserError("a server over HTTP judges one checkout; give the path from the repository's root")
    return WorkTrees.of(workspace.cache())


def planned_call(
    cwd: str, *, command: str, path: str, operation: Operation | None, text: str | None, tool: str
) -> ToolCall:
    def add_file(plan: CallPlan) -> None:
        file = os.path.join(cwd, path)
        if operation == "read":
            plan.read(file)
        elif operation == "delete":
            plan.delete(file)
        else:
            plan_write(plan, file, text)

    return ToolCall(tool, "", command=command, add_files=add_file if path else None)
