"""No commit message, pull request or comment has a match of a regular expression."""

from __future__ import annotations

from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import Regex
from pathrule.checks.messages import Places, shown_line
from pathrule.checks.subjects import Evidence, Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.worker import Worker


class ForbidMessage(Check[Message]):
    pattern = Regex("no message has this text.")
    in_ = Places()

    @property
    def triggers(self) -> tuple[str, ...]:
        return self.in_

    def judge(self, subject: Message, worker: Worker) -> Iterator[Evidence]:
        text = subject.text
        if UNKNOWN not in text:
            line = self.pattern.first_line(text, worker)
        elif "(?!" in self.pattern or "(?<!" in self.pattern:
            return  # What the pattern rules out may stand in the unknown stretch.
        else:
            line = min(self.pattern.gained("", text, worker), default=0)
        if line:
            yield Evidence(
                f"putting {shown_line(text, line)}, a match of `{self.pattern}`, in {subject.name}"
            )

    def is_kept_by(self, checks: Sequence[ForbidMessage]) -> bool:
        return all(
            self.pattern.is_included_in([check.pattern for check in checks if place in check.in_])
            for place in self.in_
        )
