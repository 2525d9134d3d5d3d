"""No file in scope grows past a number of lines. One that is past it already may stay so, or shrink."""

from __future__ import annotations

from pathrule.actions.action import CREATE, MODIFY
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import BadValue, Check, Field
from pathrule.checks.subjects import Evidence, FileChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.worker import Worker

_MOST_DIGITS = 9


class Count(Field[int]):
    notation, metavar, sketch = "text", "N", "n"

    def parse(self, given: object) -> int:
        import re

        digits = re.sub(r"(?<=\d)[,_](?=\d{3}\b)", "", str(given))
        if not (digits.isdecimal() and len(digits) <= _MOST_DIGITS and int(digits)):
            raise BadValue(f"cannot be `{str(given)[:80]}`", "Write a whole number above 0, such as 400")
        return int(digits)


class MaxLines(Check[FileChange]):
    limit = Count("no file grows past this many lines.")
    triggers = (CREATE, MODIFY)
    reads_text = True

    def judge(self, subject: FileChange, worker: Worker) -> Iterator[Evidence]:
        if not (texts := subject.texts()):
            return
        before, after = (_count_lines(text or "") for text in texts)
        if after > (allowed := max(self.limit, before)):
            limit = f"the limit is {self.limit:,}" + (
                f" and it had {before:,}" if before > self.limit else ""
            )
            advice = f"{limit}, so move at least {after - allowed:,} elsewhere"
            # The first line stands for the file, so that a comment there can make an exception.
            yield Evidence(f"making {subject.path} {after:,} lines long ({advice})", 1)

    def is_kept_by(self, checks: Sequence[MaxLines]) -> bool:
        return any(check.limit <= self.limit for check in checks)


def _count_lines(text: str) -> int:
    """The lines that the text surely has. An unknown stretch may be empty."""
    return text.count("\n") + (text.rstrip(UNKNOWN)[-1:] not in ("", "\n"))
