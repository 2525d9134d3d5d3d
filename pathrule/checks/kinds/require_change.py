"""A change in scope needs a change to one of some other paths."""

from __future__ import annotations

from pathrule.base.wording import some_of
from pathrule.checks.fields import ListOf
from pathrule.checks.moments import MomentCheck, PathGlob, moments_field
from pathrule.checks.subjects import DIFF, Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.checks.subjects import Moment
    from pathrule.checks.worker import Worker


class RequireChange(MomentCheck):
    partners = ListOf(PathGlob("a change needs a change to this path too. Any one of several will do."))
    before = moments_field()

    @property
    def triggers(self) -> tuple[str, ...]:
        return (*super().triggers, DIFF)

    def judge(self, subject: Moment, worker: Worker) -> Iterator[Evidence]:
        if not (self.is_due(subject) and (changed := subject.changed())):
            return
        if not any(map(self._is_partner, subject.session.changed_on_branch())):
            wanted = " or ".join(f"`{partner}`" for partner in self.partners)
            yield Evidence(f"{subject.action_text} with a change to {some_of(changed)} but none to {wanted}")

    def _is_partner(self, path: str) -> bool:
        return any(partner.covers(path) for partner in self.partners)

    def below(self, folder: str) -> RequireChange:
        return self.replace(partners=[partner.below(folder) for partner in self.partners])

    def asks_no_less_than(self, other: RequireChange) -> bool:
        return set(self.partners) <= set(other.partners)
