"""No such command runs in a folder in scope."""

from __future__ import annotations

from pathrule.actions.action import RUN
from pathrule.base.globs import has_wildcard, name_matches
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import Check
from pathrule.checks.fields import CommandWords
from pathrule.checks.subjects import CommandRun, Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.actions.action import Command
    from pathrule.checks.worker import Worker

_WORDS_SHOWN = 12


class ForbidCommand(Check[CommandRun]):
    pattern = CommandWords("no such command runs: 'git push --force|-f'.")
    triggers = (RUN,)

    @property
    def cues(self) -> tuple[str, ...]:
        return self.pattern.cues

    def judge(self, subject: CommandRun, worker: Worker) -> Iterator[Evidence]:
        for command in [subject.command, *self._wrapped(subject.command)]:
            is_named = self.pattern.matches(command, subject.variables)
            if is_named and not (self._asks_for_help(command) or self._is_dry(command)):
                yield Evidence(f"running `{self._shown(command, subject.variables)}`")
                return

    def _shown(self, command: Command, variables: tuple[str, ...]) -> str:
        """The command's first words, after the variables that the pattern names. A value may be a secret."""
        wanted = [word for choice in self.pattern.variables for word in choice]
        named = [
            each if each in wanted else f"{each.partition('=')[0]}=…"
            for each in variables
            if any(name_matches(word, each) for word in wanted)
        ]
        return " ".join([*named, *command[:_WORDS_SHOWN]]).replace(UNKNOWN, "…")

    def _wrapped(self, command: Command) -> list[Command]:
        """The commands that an unknown wrapper may run. A pattern of one word is no evidence for one."""
        names, leading, anywhere = self.pattern.words
        if not (leading or anywhere) or not any(name.strip("*") in " ".join(command[1:]) for name in names):
            return []
        from pathrule.actions.shell.wrappers import possible_commands

        return possible_commands(command)

    def _asks_for_help(self, command: Command) -> bool:
        """Whether it is like `npm install --help`. After more words, the flag may be for another program."""
        _, leading, anywhere = self.pattern.words
        return command[1 + len(leading) :] == ("--help",) and bool(leading) and not anywhere

    def _is_dry(self, command: Command) -> bool:
        """Whether it is a dry run, by a flag that the rule does not name."""
        from pathrule.actions.shell.commands import dry_run_flags

        return bool(flags := dry_run_flags(command)) and flags.isdisjoint(self._named_flags())

    def _named_flags(self) -> set[str]:
        return {word.partition("=")[0] for choice in self.pattern.words[2] for word in choice}

    def is_kept_by(self, checks: Sequence[ForbidCommand]) -> bool:
        patterns = [check.pattern for check in checks if check == self or self._spares_no_less_than(check)]
        return self.pattern.is_included_in(patterns)

    def _spares_no_less_than(self, other: ForbidCommand) -> bool:
        """Whether the other still looks behind wrappers, and at the dry runs and help that this one names."""
        from pathrule.actions.shell.commands import dry_run_flags

        names, leading, anywhere = other.pattern.words
        sees_wrapped = bool(leading or anywhere) and not any(has_wildcard(name.strip("*")) for name in names)
        length = 1 + len(self.pattern.words[1])
        return (sees_wrapped or not any(self.pattern.words[1:])) and not any(
            name_matches(flag, "--help") or dry_run_flags((*command[:length], flag))
            for flag in self._named_flags() - other._named_flags()
            for command in self.pattern.spellings()
        )
