"""Applies a program's row of the tables to one command's arguments."""

from __future__ import annotations

import os

from pathrule.actions.action import LOOK, NOWHERE, READ, lazy_text, unknown_text
from pathrule.actions.shell.commands import program_name
from pathrule.actions.shell.streams import NullDevice, device, open_to_read, open_to_write, redirect_streams
from pathrule.actions.shell.syntax import is_name
from pathrule.actions.shell.tables import UNLISTED, Arguments, Program, find_program, find_subcommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from pathrule.actions.action import Action, Text
    from pathrule.actions.shell.state import Shell, Status
    from pathrule.actions.shell.syntax import Redirect

_FUNCTION = Program(style=Program.RAW, handler="builtins.function")
_HELP = Program()
_SYSTEM_FOLDERS = ("/bin", "/sbin", "/usr/", "/opt/homebrew/", "/opt/local/", "/nix/")


class SimpleCommand:
    """One run of a program. Handlers describe it through the methods, which take words as it got them.

    name      The row's name, with any subcommand.
    cwd       The folder that the program runs in, which a flag may have changed. Empty if unknown.
    dry       A flag keeps it from changing anything.
    is_quiet  It prints nothing of what it reads.
    status    Whether it succeeds, if a handler knows.
    """

    def __init__(self, shell: Shell, words: Sequence[str], *, functions: bool = True) -> None:
        self.shell = shell
        self.plan = shell.plan
        self.words = tuple(words)
        self.cwd = shell.cwd
        self.name = program_name(words[0])
        self.status: Status = None
        self.keeps_redirects = False
        self.input_reads: list[Action] = []
        """The reads of the files whose content is piped or redirected to it."""
        self._printed = False
        self.program = _FUNCTION if functions and words[0] in shell.functions else self._row()
        self.args = self._arguments(words[1:])
        self.dry = self.args.has(self.program.dry)
        self.is_quiet = self.program.quiet == Program.ALWAYS or self.args.has(self.program.quiet)

    def _row(self) -> Program:
        folder, slash, _ = self.words[0].rpartition("/")
        return (find_program(self.name) if not slash or self._holds_programs(folder) else None) or UNLISTED

    def _holds_programs(self, folder: str) -> bool:
        """Whether the folder holds installed programs. A project's own `bin/test` is not `test`."""
        return (
            folder.endswith("node_modules/.bin")
            or (self.words[0].endswith(".exe") and (folder[1:2] == ":" or folder.startswith("/")))
            or (folder.startswith(_SYSTEM_FOLDERS) and folder.endswith("bin"))
            or os.path.isfile(os.path.join(self.cwd, os.path.dirname(folder), "pyvenv.cfg"))
        )

    def _arguments(self, words: Sequence[str]) -> Arguments:
        """Read the arguments, going down through subcommands to the row that applies."""
        program = self.program
        leading = program.style == Program.LEADING or program.wraps is not None or program.subcommands
        args = Arguments(program, words, leading=leading)
        inner = None
        if program.subcommands and args.operands:
            inner = find_subcommand(self.name, args.operands[0])
        if program.subcommands and not inner:
            args = Arguments(program, words)
        for folder in args.values(program.folder):
            self.cwd = self.path(folder) or ""
        if inner:
            self.name, self.program = f"{self.name} {args.operands[0]}", inner
            return self._arguments(args.operands[1:])
        only_asks = args.options and args.only("--help" if args.operands else "--help --version")
        if only_asks and program is not UNLISTED:
            self.program = _HELP
        return args

    def perform(self, redirects: list[tuple[Redirect, str]]) -> Status:
        """Apply the redirects, add what the command would do to the plan, and return its status."""
        shell, plan = self.shell, self.plan
        outer = plan.commands, plan.variables, shell.scan.running
        plan.commands, plan.variables = (self.words, *plan.commands), shell.environment()
        shell.scan.running = self._run = plan.run(self.cwd, opaque=False)
        first_action = len(plan.actions)
        replaced = {}
        try:
            replaced = redirect_streams(shell, redirects)
            self.input_reads = shell.stream(0).take_reads() + self.reads_since(first_action)
            first_own = len(plan.actions)
            with shell.scan:
                self._apply_row()
            if self._only_filters(plan.actions[first_own:]):
                output = NullDevice() if self.is_quiet else shell.stream(1)
                output.carry(shell, self.input_reads + self.reads_since(first_own))
            shell.scan.spend((len(self.words) + len(plan.actions) - first_action) / 10)
            shell.scan.last_was_test = self.program.is_test
            if not self._printed:
                shell.stream(1).write(unknown_text)
                shell.stream(2).write(unknown_text)
        finally:
            plan.commands, plan.variables, shell.scan.running = outer
            if not self.keeps_redirects:
                shell.streams.update(replaced)
        return self.status

    def _only_filters(self, actions: list[Action]) -> bool:
        """Whether what the program reads can leave it only through its output."""
        return (
            (self.is_quiet or self.program.operands.endswith(("read", "search")))
            and all(action.operation in (READ, LOOK) for action in actions)
            and self.shell.scan.running not in self.plan.opaque[-1:]
            and not any("/dev/" in word and word != NOWHERE for word in self.words)
        )

    def reads_since(self, position: int) -> list[Action]:
        return [action for action in self.plan.actions[position:] if action.operation == READ]

    def _apply_row(self) -> None:
        program, args = self.program, self.args
        if "/" in self.words[0] and program is UNLISTED:
            _load("shells.script_file")(self)
            return
        goals = [word for word in args.operands if program.goals and "=" not in word and not word.isdigit()]
        if goals[1:] and not args.has(program.preview):
            for goal in goals:
                self.run([self.words[0], goal])
            return
        for word in args.values(program.reads):
            self._run.text = self.read(word)
        if program.handler and (not program.only_with or args.has(program.only_with)):
            _load(program.handler)(self)
        elif program.wraps is not None:
            if not self.dry:
                self.run(args.operands[program.wraps :])
        else:
            self.apply_roles(program.operands)
            if program.operands in ("read", "look") and not program.is_test:
                self.succeed_if_present(args.operands)
            self.follow_wrapped()
        for word in args.values(program.writes):
            self.write(word)
        if program.opaque or args.has(program.risky):
            self.lose_track()

    def apply_roles(self, roles: str) -> None:
        *first, last = roles.split()
        if self.args.has(self.program.script):
            first = first[1:]
        edits = self.args.has(self.program.in_place)
        inputs = []
        for position, word in enumerate(self.args.operands):
            role = first[position] if position < len(first) else last
            if role != "data" and (text := getattr(self, "edit" if edits else role)(word)):
                inputs.append(text)
        for flag, value in self.args.options if last == "mention" else []:
            if value and flag not in self.program.value_flags():
                self.mention(value)
        if last == "search":
            self._read_picked(self.args.operands[len(first) :] or ["."])
        if prints := self.program.prints:
            inputs = inputs or [self.stdin()]
            self.print(lazy_text(lambda: _load(prints)(self, inputs)))

    def _read_picked(self, folders: list[str]) -> None:
        patterns = self.args.values(self.program.picks)
        excluded = self.args.values("--exclude") + [each[1:] for each in patterns if each.startswith("!")]
        for pattern in patterns:
            for folder in filter(None, map(self.path, folders)):
                self.plan.read_picked(folder, pattern, excluded)

    # Paths

    def path(self, word: str) -> str | None:
        return None if word == "-" or device(self.shell, word) else self.shell.path(word, self.cwd)

    def target(self, word: str) -> str | None:
        """Return the path that is about to change, or None for a dry run or an unknown path."""
        if self.dry:
            self.mention(word)
            return None
        if not (path := self.path(word)) and word not in ("", "-") and not device(self.shell, word):
            self.lose_track()
        return path

    def exists(self, word: str) -> bool:
        return bool((path := self.path(word)) and self.plan.exists(path))

    def is_folder(self, word: str) -> bool:
        return bool((path := self.path(word)) and self.plan.is_folder(path))

    # Roles of operands

    def look(self, word: str) -> None:
        if path := self.path(word):
            self.plan.look(path)

    def mention(self, word: str) -> None:
        """Look at a word that may be a path, also in the forms `key=path`, `path:12` and `path::test`."""
        for name in dict.fromkeys((word, word.rpartition("=")[2].partition(":")[0])):
            if (path := self.path(name)) and self.plan.exists(path):
                self.plan.look(path)

    def read(self, word: str) -> Text:
        return self.stdin() if word == "-" else open_to_read(self.shell, word, self.cwd).take()

    def search(self, word: str) -> Text:
        """Read a file. One that only a listing named counts as a read of the listed folder."""
        listed = self.shell.scan.listed_files
        if not (folder := listed and listed.get(self.path(word) or "")):
            return self.read(word)
        if (self.plan.actions[-1].operation, self.plan.actions[-1].path) != (READ, folder):
            self.plan.read(folder)
        return unknown_text

    def write(self, word: str, text: Text = unknown_text, *, append: bool = False) -> None:
        if self.dry:
            self.mention(word)
        elif word == "-":
            self.print(text)
        else:
            open_to_write(self.shell, word, self.cwd, append=append).write(text)

    def edit(self, word: str, text: Text = unknown_text) -> None:
        """Change a file that is already there."""
        if not (path := self.target(word)):
            return
        if self.plan.is_folder(path):
            self.plan.change_within(path)
            self.lose_track()
        elif self.plan.exists(path):
            self.plan.write(path, text)
        elif not self.shell.knows_disk:
            self.lose_track()

    def delete(self, word: str) -> None:
        if not (path := self.target(word)):
            return
        if not self.shell.knows_disk and not self.plan.exists(path):
            self.lose_track()
        self.plan.delete(path)

    # Streams and other commands

    def stdin(self) -> Text:
        return self.shell.stream(0).take()

    def print(self, text: Text | str = "") -> None:
        """Set the program's whole output, which is otherwise unknown."""
        self._printed = True
        self.shell.stream(1).write((lambda: text) if isinstance(text, str) else text)

    def delegate(self, status: Status) -> None:
        """Set the status, and add no output: other commands have printed in this one's place."""
        self._printed = True
        self.status = status

    def forget_outcome(self) -> None:
        """Make the status and the output unknown again, after `delegate`."""
        self._printed, self.status = False, None

    def succeed_if_present(self, words: list[str]) -> None:
        """Count a program that only reads or lists as successful if its files are there."""
        paths = [self.path(word) for word in words]
        is_there = os.path.isfile if self.program.operands == "read" else os.path.exists
        if paths and all(path and self.plan.exists(path) and is_there(path) for path in paths):
            self.status = True

    def lose_track(self) -> None:
        if not self.dry:
            self.shell.lose_track()

    def child(self) -> Shell:
        """A shell for the programs that this one starts."""
        child = self.shell.fork()
        child.cwd = self.cwd
        return child

    def name_script(self, words: Sequence[str]) -> None:
        """Add the script that this interpreter runs as a command of its own, so that rules can name it."""
        self.plan.commands = (tuple(words), *self.plan.commands)
        self.plan.run(self.cwd, opaque=False)

    def follow_wrapped(self) -> None:
        """Follow the command among the arguments, if the program may be a wrapper and there is one."""
        if self.program.may_wrap and self.args.operands:
            from pathrule.actions.shell.wrappers import follow_wrapped

            follow_wrapped(self)

    def run(self, words: Sequence[str], child: Shell | None = None) -> None:
        """Run a wrapped command, which may start with `NAME=value` words."""
        child = child or self.child()
        words = list(words)
        while words and "=" in words[0] and is_name(words[0].partition("=")[0]):
            name, _, value = words.pop(0).partition("=")
            child.assign(name, value)
            child.exported.add(name)
        if words and words[0] not in ("exit", "return", "break", "continue", "exec"):
            self.delegate(SimpleCommand(child, words, functions=False).perform([]))


def _load(name: str) -> Any:
    """Import the function that a row names as "module.function"."""
    module, _, function = name.partition(".")
    module = module if module == "inline" else f"programs.{module}"
    return getattr(__import__(f"pathrule.actions.shell.{module}", fromlist=[function]), function)
