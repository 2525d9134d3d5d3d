"""No file in scope gains a match of a regular expression. The matches that it has may stay."""

from __future__ import annotations

from pathrule.actions.action import CREATE, MODIFY
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import Regex
from pathrule.checks.subjects import Evidence, FileChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.worker import Worker


class ForbidText(Check[FileChange]):
    pattern = Regex("no file gains this text.")
    triggers = (CREATE, MODIFY)
    reads_text = True

    @property
    def cues(self) -> tuple[str, ...]:
        return self.pattern.required_literals

    def judge(self, subject: FileChange, worker: Worker) -> Iterator[Evidence]:
        if not (texts := subject.texts()):
            return
        before, after = texts
        lines = self.pattern.gained(before or "", after, worker)
        if lines and UNKNOWN in after:  # An unknown stretch may hold any number of lines.
            lines = [0]
        for line in lines:
            place = f"{subject.path}:{line}" if line else subject.path
            yield Evidence(f"adding a match of `{self.pattern}` to {place}", line)

    def is_kept_by(self, checks: Sequence[ForbidText]) -> bool:
        """A shorter pattern does not keep it: `log` could then be traded for the forbidden `log.debug`."""
        return self.pattern.is_included_in([check.pattern for check in checks])
