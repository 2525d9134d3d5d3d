"""Once the session has changed a file in scope, a command has to pass."""

from __future__ import annotations

from pathrule.actions.shell.commands import program_name
from pathrule.actions.shell.wrappers import possible_commands
from pathrule.base.wording import some_of
from pathrule.checks.fields import CommandWords, ListOf
from pathrule.checks.moments import MomentCheck, moments_field
from pathrule.checks.subjects import Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Command
    from pathrule.checks.subjects import Moment, PastRun
    from pathrule.checks.worker import Worker

_MOST_NAMED = 120
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")


class RequireRun(MomentCheck):
    commands = ListOf(CommandWords("after a change, this command passes. Any one of several will do."))
    before = moments_field()

    def judge(self, subject: Moment, worker: Worker) -> Iterator[Evidence]:
        if not (self.is_due(subject) and (changed := subject.changed())):
            return
        runs = [run for run in subject.session.runs_since(changed) if self._accepts(run)]
        if not any(run.passed for run in runs):
            named = " or ".join(f"`{pattern}`" for pattern in self.commands)
            wanted = named if len(named) <= _MOST_NAMED else "a command that the rule asks for"
            outcome = "has not passed" if runs else "has not run"
            yield Evidence(
                f"{subject.action_text} while {wanted} {outcome} since the change to {some_of(changed)}"
            )

    def _accepts(self, run: PastRun) -> bool:
        return any(
            pattern.matches(command, run.variables) and not pattern.only_previews(command)
            for wrapped in (run.command, *possible_commands(run.command))
            for command in _spellings(wrapped)
            for pattern in self.commands
        )

    def asks_no_less_than(self, other: RequireRun) -> bool:
        return all(pattern.is_included_in(other.commands) for pattern in self.commands)


def _spellings(command: Command) -> list[Command]:
    """The command and, for a package's script, the same with or without `run`."""
    if program_name(command[0]) not in _SCRIPT_RUNNERS:
        return [command]
    if "run" in command:
        return [command, tuple(word for word in command if word != "run")]
    return [command, (command[0], "run", *command[1:])]
