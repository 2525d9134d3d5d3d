"""Makes a tool call from its description, to be judged and never made."""

from __future__ import annotations

import os

from pathrule.actions.calls import ToolCall
from pathrule.actions.edits import plan_write
from pathrule.actions.plan import CallPlan
from pathrule.records.model import Operation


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
