"""A whole command sorted into flags and operands, for programs that the tables know and for others."""

from __future__ import annotations

from pathrule.actions.shell.program import Arguments, Program
from pathrule.actions.shell.tables import UNLISTED, find_program, find_subcommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Where no row says what a flag does, these habits of command lines decide.
_SWITCHES = (
    "-v -q -y -h --verbose --quiet --silent --debug --yes --force --all --global --recursive --help "
    "--dry-run --json --offline --frozen --locked --watch"
)
_VALUE_ENDINGS = ("config", "cwd", "dir", "directory", "file", "path", "level", "profile", "region", "url")
_SUBCOMMANDS = (
    "run run-script exec help test build install add remove get list show view info search config init "
    "create update delete start stop"
)


class Reading:
    """
    operands  Subcommands first.
    doubtful  The positions of operands that may really be the value of the flag before them.
    flags     Every spelling of what is set: `-o`, and with a value also `-o=file`.
    """

    def __init__(self, name: str, words: Sequence[str]) -> None:
        self.operands: list[str] = []
        self.doubtful: set[int] = set()
        self.flags: set[str] = set()
        program = find_program(name) or UNLISTED
        while program.subcommands:
            arguments = Arguments(program, words, leading=True)
            first = arguments.operands[:1]
            if not (first and (inner := find_subcommand(name, first[0]))):
                break
            name, program, words = f"{name} {first[0]}", inner, arguments.operands[1:]
            arguments.operands = first
            self._add(arguments, guess=False)
        if program.style == Program.RAW:
            program = Program(style=Program.WHOLE if name == "find" else Program.ANYWHERE)
        self._add(Arguments(program, words), guess=program is UNLISTED or program.subcommands)
        if program is UNLISTED:
            self.flags.update(word for word in words if word.startswith("-"))
        self._doubt_settings(name)

    def _add(self, arguments: Arguments, *, guess: bool) -> None:
        for flag, value in arguments.options:
            if value != "false":
                self.flags.add(flag)
            if value is not None:
                self.flags.add(f"{flag}={value}")
        for position, operand in enumerate(arguments.operands):
            flag = arguments.follows.get(position, "")
            if flag:
                self.flags.add(f"{flag}={operand}")
            if guess and _usually_takes_value(flag):
                continue
            if guess and _may_take(flag, operand):
                self.doubtful.add(len(self.operands))
            self.operands.append(operand)

    def _doubt_settings(self, name: str) -> None:
        """`make -j 4 CC=gcc all` and `cargo +nightly build` lead with words that select nothing."""
        for position, operand in enumerate(self.operands):
            if (name in ("make", "gmake", "just") and ("=" in operand or operand.isdigit())) or (
                name == "cargo" and operand.startswith("+")
            ):
                self.doubtful.add(position)


def _usually_takes_value(flag: str) -> bool:
    return flag.startswith("--") and flag.rpartition("-")[2].endswith(_VALUE_ENDINGS) and not _is_switch(flag)


def _is_switch(flag: str) -> bool:
    return flag in _SWITCHES.split() or flag.startswith(("--no-", "--frozen-", "--ignore-", "--skip-"))


def _may_take(flag: str, word: str) -> bool:
    return bool(flag) and not _is_switch(flag) and word not in _SUBCOMMANDS.split()


def takes_value(command: Sequence[str], flag: str) -> bool:
    """Whether the word after this flag of this command is surely its value."""
    probe = "\0"
    return probe not in Reading(command[0], [*command[1:], flag, probe]).operands
