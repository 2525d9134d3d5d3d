"""A new file in scope has a match of a regular expression, and no file loses its last one."""

from __future__ import annotations

from pathrule.actions.action import CREATE, MODIFY
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import Regex
from pathrule.checks.subjects import Evidence, FileChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.kinds.forbid_text import ForbidText
    from pathrule.checks.worker import Worker


class RequireText(Check[FileChange]):
    pattern = Regex("files have this text.")
    triggers = (CREATE, MODIFY)
    reads_text = True
    opposite = "forbid_text"

    def judge(self, subject: FileChange, worker: Worker) -> Iterator[Evidence]:
        if not (texts := subject.texts()):
            return
        before, after = texts
        if UNKNOWN in after or self.pattern.first_line(after, worker):
            return
        if before is None:
            yield Evidence(f"creating {subject.path} without a match of `{self.pattern}`", 1)
        elif line := min(self.pattern.first_line(before, worker), after.count("\n") + 1):
            yield Evidence(f"removing the match of `{self.pattern}` from {subject.path}", line)

    def contradiction(self, other: ForbidText, own_id: str, other_id: str) -> str:
        """Compares the patterns as text, since running a record's pattern may take for ever."""
        wanted, unwanted = self.pattern, other.pattern
        required = wanted.required_literals
        if wanted == unwanted or (
            unwanted.literal and required and all(unwanted.literal in each for each in required)
        ):
            both = f"{own_id} requires `{wanted}` and {other_id} forbids `{unwanted}`"
            return f"{both}, so no new file in both scopes can keep both."
        return ""

    def is_kept_by(self, checks: Sequence[RequireText]) -> bool:
        """Only an equal pattern does: under a narrower one, a file that lacks it may lose its old match."""
        return any(
            self.pattern.is_included_in([check.pattern]) and check.pattern.is_included_in([self.pattern])
            for check in checks
        )
