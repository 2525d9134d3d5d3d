"""The name of a new file in scope has a match of a regular expression. Existing files keep theirs."""

from __future__ import annotations

from pathrule.actions.action import CREATE
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import Regex
from pathrule.checks.subjects import Evidence, FileChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.worker import Worker


class RequireName(Check[FileChange]):
    pattern = Regex("a new file's name, without its folder, matches this.")
    triggers = (CREATE,)
    describes_files = True

    def judge(self, subject: FileChange, worker: Worker) -> Iterator[Evidence]:
        name = subject.path.rpartition("/")[2]
        if UNKNOWN in name or name == subject.moved_from.rpartition("/")[2]:
            return
        if not self.pattern.first_line(name, worker):
            yield Evidence(f"creating {subject.path} (its name must match `{self.pattern}`)")

    def is_kept_by(self, checks: Sequence[RequireName]) -> bool:
        return any(check.pattern.is_included_in([self.pattern]) for check in checks)

    def flaws(self) -> list[str]:
        if (literals := self.pattern.required_literals) and all("/" in each for each in literals):
            return [f"{self.kind} `{self.pattern}` needs a `/`, which no name has; put the folder in `paths`"]
        return super().flaws()
