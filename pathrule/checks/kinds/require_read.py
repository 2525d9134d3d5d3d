"""A file has to be read before the work in scope."""

from __future__ import annotations

from pathrule.base.globs import has_wildcard
from pathrule.checks.moments import MomentCheck, PathGlob, moments_field
from pathrule.checks.subjects import BEFORE_WRITE, STOP, Evidence, Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.checks.subjects import Moment
    from pathrule.checks.worker import Worker


class RequireRead(MomentCheck):
    file = PathGlob("this file is read first.")
    before = moments_field()
    usual_moment = "write"

    @property
    def needed_files(self) -> tuple[str, ...]:
        return () if has_wildcard(self.file) or "{" in self.file else (self.file,)

    def below(self, folder: str) -> RequireRead:
        return self.replace(file=self.file.below(folder))

    def judge(self, subject: Moment, worker: Worker) -> Iterator[Evidence]:
        if not self.is_due(subject) or any(map(self.file.covers, subject.session.files_read())):
            return
        if subject.trigger == STOP and not subject.changed():
            return
        if all(map(subject.session.has_file, self.needed_files)):
            yield Evidence(f"{subject.action_text} before reading {self.file}")
        elif not (subject.trigger == BEFORE_WRITE and self.file.covers(subject.path)):
            raise Undecided(f"file {self.file}", "does not exist", "Correct the path")
