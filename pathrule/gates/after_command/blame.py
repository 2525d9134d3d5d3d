"""Which command of a line changed a file. It rests on evidence."""

from __future__ import annotations

import os
import shlex
from itertools import islice

from pathrule.actions.action import DELETE, RUN, WRITES
from pathrule.actions.plan import CallPlan
from pathrule.actions.shell.commands import operands, program_name
from pathrule.actions.shell.scanner import scan
from pathrule.base.stdlib import from_json
from pathrule.base.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action, Command

_MOST_STEPS = 30
_INTERPRETERS = ("python", "node", "tsx", "ts-node", "perl", "ruby", "php", "sh", "bash", "zsh", "dash")


class Blame:
    """Finds who writes each file, by scanning the line's scripts, make recipes and package scripts.

    commands  The line's own, and those that these steps call.
    variables  The `NAME=value` words that the steps give those.
    """

    def __init__(
        self, line: list[Command], opaque: list[tuple[str, tuple[Command, ...]]], changed: list[str]
    ) -> None:
        self._changed = changed
        self.commands = tuple(line)
        self.variables: tuple[str, ...] = ()
        self._writes: list[Action] = []
        steps = [(folder, commands) for folder, commands in opaque if folder and commands]
        for folder, commands in islice(steps, _MOST_STEPS):  # The steps that one calls join the list.
            plan = self._follow(folder, commands)
            self._writes += [action for action in plan.actions if action.operation in WRITES]
            self.commands += tuple(action.commands[0] for action in plan.actions if action.operation == RUN)
            self.variables += tuple({each for action in plan.actions for each in action.variables})
            inner = dict.fromkeys((step.path, step.commands) for step in plan.opaque if step.path)
            steps += [step for step in inner if step[1][0] not in commands]

    def writers(self, file: str) -> list[tuple[Command, ...]]:
        """Each command that plainly writes the file, with those around it."""
        is_gone = not os.path.lexists(file)
        writers = [
            action.commands
            for action in self._writes
            if (action.operation == DELETE) == is_gone
            and (file == action.path or (action.tree and file.startswith(action.path + os.sep)))
        ]
        return list(dict.fromkeys(writers))

    def _follow(self, folder: str, commands: tuple[Command, ...]) -> CallPlan:
        plan, folder = CallPlan(), os.path.realpath(folder)
        for file in self._changed:
            plan.write(file)  # It may be gone by now, and what it held is unknown.
        lines = _lines(plan, folder, commands[0])
        plan.actions.clear()
        plan.commands = commands
        for line in lines:
            scan(plan, line, folder)
        return plan


def _lines(plan: CallPlan, folder: str, command: Command) -> list[str]:
    """The shell lines that a command stands for."""
    program = program_name(command[0]).rstrip("0123456789.")
    if program == "make":
        return _recipes(text_on_disk(os.path.join(folder, "Makefile")), operands(command))
    if program in ("npm", "pnpm", "yarn"):
        return _package_scripts(folder, operands(command))
    for word in operands(command)[:1] if program in _INTERPRETERS else command[:1]:
        if os.path.isfile(script := os.path.join(folder, word)):
            plan.write(script, plan.text(script))  # The scanner follows a script that the line supplies.
    return [shlex.join(command)]


def _recipes(makefile: str, targets: list[str]) -> list[str]:
    lines, wanted = [], False
    for line in makefile.splitlines():
        if line.startswith("\t"):
            lines += [line.lstrip("\t@-+").replace("$(MAKE)", "make").replace("$$", "$")] if wanted else []
        elif ":" in line:
            names, _, needs = line.partition("#")[0].partition(":")
            wanted = not set(targets).isdisjoint(names.split())
            lines += [shlex.join(["make", need]) for need in needs.split() if wanted]
    return lines


def _package_scripts(folder: str, names: list[str]) -> list[str]:
    try:
        scripts = from_json(text_on_disk(os.path.join(folder, "package.json")))["scripts"]
        return [str(scripts[name]) for name in names[:2] if name in scripts]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
