"""No such tool is called while the session stands in a folder in scope."""

from __future__ import annotations

from pathrule.actions.action import CALL
from pathrule.checks.check import Check
from pathrule.checks.fields import NameGlob
from pathrule.checks.subjects import Evidence, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.worker import Worker


class ForbidTool(Check[ToolUse]):
    pattern = NameGlob("no such tool is called.")
    triggers = (CALL,)

    def judge(self, subject: ToolUse, worker: Worker) -> Iterator[Evidence]:
        if any(map(self.pattern.matches, subject.names)):
            yield Evidence(f"calling {subject.names[0]}")

    def is_kept_by(self, checks: Sequence[ForbidTool]) -> bool:
        return self.pattern.is_included_in([check.pattern for check in checks])

    def flaws(self) -> list[str]:
        for glob in self.pattern.globs:
            if not set(glob).isdisjoint(" ,()[]^$+\\") or "_.*" in glob or glob.startswith(".*"):
                return [f"{self.kind} `{glob}` is no tool's name; give only names, with `*`, `?` and `a|b`"]
            if glob.startswith("mcp__") and glob.count("__") == 1 and "*" not in glob:
                return [f"{self.kind} `{glob}` names a server, and no tool; write `{glob}__*`"]
        return []
