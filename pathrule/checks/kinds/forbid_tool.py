"""No such tool is called while the session stands in a folder in scope."""

from __future__ import annotations

from pathrule.actions.action import CALL
from pathrule.checks.check import Check
from pathrule.checks.fields import NameGlob
from pathrule.checks.subjects import Evidence, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.checks.worker import Worker


class ForbidTool(Check[ToolUse]):
    pattern = NameGlob("no such tool is called.")
    triggers = (CALL,)

    def judge(self, subject: ToolUse, worker: Worker) -> Iterator[Evidence]:
        if any(map(self.pattern.matches, subject.names)):
            yield Evidence(f"calling {subject.names[0]}")
