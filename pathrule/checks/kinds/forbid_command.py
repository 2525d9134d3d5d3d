"""No such command runs in a folder in scope."""

from __future__ import annotations

from pathrule.actions.action import RUN
from pathrule.base.globs import has_wildcard
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import CommandWords
from pathrule.checks.subjects import CommandRun, Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Command
    from pathrule.checks.worker import Worker

_WORDS_SHOWN = 12


class ForbidCommand(Check[CommandRun]):
    pattern = CommandWords("no such command runs: 'git push --force|-f'.")
    triggers = (RUN,)

    @property
    def cues(self) -> tuple[str, ...]:
        programs = self.pattern.words[0]
        return () if any(map(has_wildcard, programs)) else programs

    def judge(self, subject: CommandRun, worker: Worker) -> Iterator[Evidence]:
        if self.pattern.matches(subject.command) and not self._only_asks_for_help(subject.command):
            shown = " ".join(subject.command[:_WORDS_SHOWN]).replace(UNKNOWN, "…")
            yield Evidence(f"running `{shown}`")

    def _only_asks_for_help(self, command: Command) -> bool:
        """Whether it is like `npm install --help`. After more words, the flag may be for another program."""
        _, leading, anywhere = self.pattern.words
        return command[1 + len(leading) :] == ("--help",) and bool(leading) and not anywhere
