"""What the kinds with a `before` share: they ask for something to have happened by some moment."""

from __future__ import annotations

from pathrule.base.globs import anchored, covers, translate
from pathrule.checks.check import BadValue, Check
from pathrule.checks.fields import CommandPattern, CommandWords, ListOf, Pattern, PatternField
from pathrule.checks.subjects import BEFORE_RUN, BEFORE_WRITE, STOP, Moment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Self

    from pathrule.base.globs import Pattern as Glob

_TRIGGERS = {"stop": STOP, "write": BEFORE_WRITE}
_NO_PROGRAMS = {
    "stop": "end finish finishing finished done stopping turn",
    "write": "edit editing writing change modify create",
    "git commit": "commit committing",
    "git push": "push pushing",
    "git merge": "merge merging",
    "gh pr create": "pr pull_request pull-request",
}
"""The words that people take for a moment, under what they mean."""


class MomentField(CommandWords):
    """`stop`, `write`, or the words of a command."""

    notation, metavar, sketch = "commands", "MOMENT", "stop|write|'git commit'"

    def compile(self, text: str) -> dict[str, object]:
        from difflib import get_close_matches

        meanings = {word: meant for meant, words in _NO_PROGRAMS.items() for word in words.split()}
        word = text.lower()
        typo = get_close_matches(word, _TRIGGERS, cutoff=0.8) + [
            each for each in _TRIGGERS if sorted(each) == sorted(word)
        ]
        if text not in _TRIGGERS and (meant := meanings.get(word) or "".join(typo[:1])):
            raise BadValue(f"has `{text}`, which is no moment", f"Write `{meant}`")
        return super().compile(text)


def moments_field() -> ListOf[CommandPattern]:
    return ListOf(MomentField("when it is due: stop, write, or a command such as 'git commit'."))


class PathPattern(Pattern):
    """A path or pattern from the root, written as in a scope. Case is ignored."""

    globs: tuple[Glob, ...]

    def covers(self, path: str) -> bool:
        return any(covers(glob, tuple(path.casefold().split("/"))) for glob in self.globs)

    def below(self, folder: str) -> str:
        """The same pattern, from that folder."""
        first, *others = spellings = anchored(self)
        return f"{folder}/{{{','.join(spellings)}}}" if others else f"{folder}/{first}"


class PathGlob(PatternField[PathPattern]):
    notation, metavar, sketch = "paths", "PATH", "path"
    pattern_type = PathPattern

    def compile(self, text: str) -> dict[str, object]:
        return {"globs": tuple(translate(text.casefold()))}


class MomentCheck(Check[Moment]):
    """A kind that is due at the moments of its field `before`."""

    before = moments_field()
    usual_moment = "stop"
    """Stands for an empty `before`."""

    @property
    def triggers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_TRIGGERS.get(each, BEFORE_RUN) for each in self._moments()))

    def is_due(self, moment: Moment) -> bool:
        """Whether a command that is about to run is one of those in `before`. Other moments always are."""
        return moment.trigger != BEFORE_RUN or any(
            pattern.matches(moment.command, moment.variables) and not pattern.only_previews(moment.command)
            for pattern in self.before
            if pattern not in _TRIGGERS
        )

    def is_kept_by(self, checks: Sequence[Self]) -> bool:
        kept = {each for check in checks if check.asks_no_less_than(self) for each in check._moments()}
        return kept >= set(self._moments())

    def asks_no_less_than(self, other: Self) -> bool:
        """Whether all that satisfies this check also satisfies the other, their moments aside."""
        return self.replace(before=()) == other.replace(before=())

    def _moments(self) -> tuple[str, ...]:
        return self.before or (self.usual_moment,)
