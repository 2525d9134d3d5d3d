"""No such command runs in a folder in scope."""

from __future__ import annotations

from pathrule.actions.action import RUN
from pathrule.base.globs import has_wildcard, name_matches
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import BadValue, Check
from pathrule.checks.fields import CommandWords, ListOf, NameGlob, NamePattern
from pathrule.checks.subjects import CommandRun, Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from pathrule.actions.action import Command
    from pathrule.checks.worker import Worker

_WORDS_SHOWN = 12
_NOT_IN_BRANCHES = (*" \t\n,~^:[\\", "..", "@{", "/.", "//")
_BRANCH_REMEDY = "Give a branch's own name, such as main, or a pattern with `*`, `?` and `{a,b}`"


class Branches(ListOf[NamePattern]):
    """The names of branches, or patterns for them."""

    def parse(self, given: Any) -> tuple[NamePattern, ...]:
        if not (patterns := super().parse(given)):
            raise BadValue("names no branch", _BRANCH_REMEDY)
        for glob in (glob for pattern in patterns for glob in pattern.globs):
            is_odd = not glob or glob.startswith(("refs/", "-", "!")) or glob.endswith(("/", "."))
            if is_odd or any(sign in f"/{glob}" for sign in _NOT_IN_BRANCHES):
                raise BadValue(f"has `{glob[:80]}`, which is no branch's name", _BRANCH_REMEDY)
        return patterns

    def from_flags(self, given: list[str]) -> list[object]:
        return [",".join(given)]

    def flaws(self, value: tuple[NamePattern, ...]) -> Iterable[str]:
        remote = (each for each in value if each.startswith("origin/"))
        return [f"`{each}` has a remote's name in it; write `{each.partition('/')[2]}`" for each in remote]


class ForbidCommand(Check[CommandRun]):
    pattern = CommandWords("no such command runs: 'git push --force|-f'.")
    unless_command = ListOf(CommandWords("spare this command."))
    unless_command.yields_to = "protect"
    branch = Branches(NameGlob("only on this branch; for `git push`, only to it."))
    triggers = (RUN,)

    @property
    def cues(self) -> tuple[str, ...]:
        return self.pattern.cues

    def judge(self, subject: CommandRun, worker: Worker) -> Iterator[Evidence]:
        for command in [subject.command, *self._wrapped(subject.command)]:
            if not self.pattern.matches(command, subject.variables):
                continue
            if self._asks_for_help(command) or self.pattern.is_dry_run(command) or self._spares(subject):
                continue
            text = f"running `{self._shown(command, subject.variables)}`"
            if self.branch:
                branches = subject.branches(command)
                if not (
                    named := [name for name in branches if any(each.matches(name) for each in self.branch)]
                ):
                    continue
                text += f" {'to' if 'push' in command else 'on'} branch {named[0]}"
            instead = " or ".join(f"`{pattern}`" for pattern in self.unless_command)
            yield Evidence(f"{text} rather than {instead}" if instead else text)
            return

    def _spares(self, subject: CommandRun) -> bool:
        """Whether the command, or a wrapper around it, is an exempt one."""
        if not self.unless_command:
            return False
        from pathrule.actions.shell.wrappers import possible_commands

        return any(
            pattern.matches(command, subject.variables)
            for whole in (subject.command, *subject.wrappers)
            for command in (whole, *possible_commands(whole))
            for pattern in self.unless_command
        )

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

    def is_kept_by(self, checks: Sequence[ForbidCommand]) -> bool:
        if self in checks:
            return True
        rivals = [
            check
            for check in checks
            if (check.pattern == self.pattern or self._spares_no_less_than(check))
            and all(pattern.is_included_in(self.unless_command) for pattern in check.unless_command)
        ]
        groups = [
            [each for each in rivals if not each.branch or (branch and branch.is_included_in(each.branch))]
            for branch in self.branch or [None]
        ]
        return all(self.pattern.is_included_in([each.pattern for each in group]) for group in groups)

    def flaws(self) -> list[str]:
        found = super().flaws()
        if self.unless_command and self.pattern.is_included_in(self.unless_command):
            found.append(f"unless_command spares all that `{self.pattern}` matches; give it more words")
        return found

    def _spares_no_less_than(self, other: ForbidCommand) -> bool:
        """Whether the other still looks behind wrappers, and at the dry runs and help that this one names."""
        from pathrule.actions.shell.commands import dry_run_flags

        names, leading, anywhere = other.pattern.words
        sees_wrapped = bool(leading or anywhere) and not any(has_wildcard(name.strip("*")) for name in names)
        length = 1 + len(self.pattern.words[1])
        return (sees_wrapped or not any(self.pattern.words[1:])) and not any(
            name_matches(flag, "--help") or dry_run_flags((*command[:length], flag))
            for flag in self.pattern.named_flags - other.pattern.named_flags
            for command in self.pattern.spellings()
        )
