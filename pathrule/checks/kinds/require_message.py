"""Each commit message, pull request or comment has a match of a regular expression."""

from __future__ import annotations

from pathrule.actions.action import COMMIT
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import Regex
from pathrule.checks.messages import Places, shown_line
from pathrule.checks.subjects import Evidence, Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.kinds.forbid_message import ForbidMessage
    from pathrule.checks.worker import Worker

_GITS_OPENINGS = (
    *("fixup! ", "squash! ", "amend! ", 'Revert "', 'Reapply "', "Squashed commit of the following:"),
    *(f"Merge {what} '" for what in ("branch", "branches", "remote-tracking branch", "tag", "commit")),
    *("Merge pull request #", "Merged in ", "Merged PR "),
)


class RequireMessage(Check[Message]):
    pattern = Regex("messages have this text.")
    in_ = Places()
    opposite = "forbid_message"

    @property
    def triggers(self) -> tuple[str, ...]:
        return self.in_

    def judge(self, subject: Message, worker: Worker) -> Iterator[Evidence]:
        text = subject.text
        if UNKNOWN in text or (subject.trigger == COMMIT and _is_worded_by_git(text)):
            return
        if not self.pattern.first_line(text, worker):
            opening = shown_line(text, 1) if text else "empty"
            yield Evidence(f"leaving {subject.name} ({opening}) without a match of `{self.pattern}`")

    def is_kept_by(self, checks: Sequence[RequireMessage]) -> bool:
        return all(
            any(place in check.in_ and check.pattern.is_included_in([self.pattern]) for check in checks)
            for place in self.in_
        )

    def contradiction(self, other: ForbidMessage, own_id: str, other_id: str) -> str:
        if self.pattern.is_included_in([other.pattern]) and not set(self.in_).isdisjoint(other.in_):
            both = f"{own_id} requires `{self.pattern}` and {other_id} forbids `{other.pattern}`"
            return f"{both}, so no message can keep both."
        return ""


def _is_worded_by_git(text: str) -> bool:
    """Whether git or a forge wrote the subject, as for a merge, a revert or a fixup."""
    subject = text.partition("\n")[0]
    return subject.startswith(_GITS_OPENINGS) or subject.split()[::2] == ["Merge", "into"]
