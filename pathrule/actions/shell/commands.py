"""The WORDS of `forbid_command` and `unless_command`, and whether a command is one of them."""

from __future__ import annotations

from pathrule.actions.shell.tables import UNLISTED, Arguments, Program, find_program, find_subcommand
from pathrule.base.errors import UserError
from pathrule.base.globs import name_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from pathrule.actions.action import Command

Choice = tuple[str, ...]
"""The alternatives of one word."""

Words = tuple[Choice, tuple[Choice, ...], tuple[Choice, ...]]
"""The program, its leading operands, and the words that may stand anywhere."""

_OPERATORS = ("&&", "||", ";", "&", ">", ">>", "<")

# Where no row says what a flag does, these habits of command lines decide.
_SWITCHES = (
    "-v -q -y -h --verbose --quiet --silent --debug --yes --force --all --global --recursive --help "
    "--dry-run --json --offline --frozen --locked --watch"
)
_VALUE_ENDINGS = ("config", "cwd", "dir", "directory", "file", "path", "level", "profile", "region", "url")
_DRY_RUN_FLAGS = "--dry-run --dryrun --dry"
_SUBCOMMANDS = (
    "run run-script exec help test build install add remove get list show view info search config init "
    "create update delete start stop"
)


def program_name(word: str) -> str:
    """Return a program's name without its folder or Windows ending: `git` for `/usr/bin/git` or `git.exe`."""
    name = word[max(word.rfind("/"), word.rfind("\\")) + 1 :]
    return name[:-4].lower() if name[-4:].lower() in (".exe", ".cmd", ".bat") else name


def compile_words(text: str) -> Words:
    """Parse a rule's WORDS, such as `git push --force|-f`. Raise UserError if they are malformed."""
    program, *rest = _choices(text)[len(compile_variables(text)) :] or [("*",)]
    if is_flag(program[0]):
        raise UserError(f"the command '{text}' names no program; write it like `git push --force|-f`")
    names = tuple(program_name(word) for word in program)
    leading: list[Choice] = []
    anywhere: list[Choice] = []
    while rest:
        choice = rest.pop(0)
        if not any(map(is_flag, choice)):
            leading.append(tuple(word.removeprefix("./") for word in choice))
            continue
        before = (names[0].rstrip("*"), *(words[0] for words in leading))
        if rest and not is_flag(rest[0][0]) and any(takes_value(before, flag) for flag in choice):
            values = rest.pop(0)
            choice = tuple(f"{flag}={value}" for flag in choice for value in values)
        anywhere.append(choice)
    return names, tuple(leading), tuple(anywhere)


def compile_variables(text: str) -> tuple[Choice, ...]:
    """Parse the `NAME=value` words with which WORDS begin. In `CI=1|true`, both values are those of CI."""
    variables = []
    for choice in _choices(text):
        if not _variable_name(choice[0]):
            break
        settings = [choice[0]]
        for word in choice[1:]:
            settings.append(word if _variable_name(word) else f"{_variable_name(settings[-1])}={word}")
        variables.append(tuple(settings))
    return tuple(variables)


def _variable_name(word: str) -> str:
    """Return the name in a `NAME=value` word, which may have wildcards, or "" for any other word."""
    name, equals, _ = word.partition("=")
    return name if equals and name.replace("*", "_").replace("?", "_").isidentifier() else ""


def _choices(text: str) -> list[Choice]:
    import shlex

    try:
        words = shlex.split(text.replace("\\", "/"))
    except ValueError:
        raise UserError(f"the command '{text}' has an unclosed quote; close or remove it") from None
    if not words:
        raise UserError(f"the command '{text}' names no program; write it like `git push --force|-f`")
    if any(word in _OPERATORS for word in words):
        raise UserError(f"'{text}' is more than one command; give each program and its words separately")
    # A last `--` is the point, as in `git checkout --`. Any other may be left out of a command.
    choices = [tuple(word.split("|")) for word in words[:-1] if word != "--"] + [tuple(words[-1].split("|"))]
    if any("" in choice for choice in choices):
        raise UserError(f"the command '{text}' has an empty alternative; write `a|b` without spaces")
    return choices


def is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def words_match(words: Words, command: Command) -> bool:
    """Whether the command is one that the words describe."""
    names, leading, anywhere = words
    if not command or not _is_one_of(names, program_name(command[0])):
        return False
    sorted_words = _read(command)
    return _leads(leading, sorted_words) and all(
        any(word in command if word == "--" else _is_present(word, sorted_words) for word in choice)
        for choice in anywhere
    )


def variables_match(wanted: tuple[Choice, ...], variables: Sequence[str]) -> bool:
    """Whether a command's `NAME=value` words hold one of each choice."""
    return all(any(_is_one_of(choice, each) for each in variables) for choice in wanted)


def operands(command: Command) -> list[str]:
    """The words that are neither flags nor their values, subcommands first."""
    return _read(command).operands if command else []


def row_of(command: Command) -> Program:
    """Return the row of the tables that applies to the command, with its subcommands."""
    return _read(command).program


def subcommand_arguments(command: Command) -> tuple[str, Arguments, Arguments]:
    """Split a command such as git's into its subcommand, the arguments before that, and those after it."""
    name = program_name(command[0])
    before = Arguments(find_program(name) or UNLISTED, command[1:], leading=True)
    verb, *rest = before.operands or [""]
    return verb, before, Arguments(find_subcommand(name, verb) or UNLISTED, rest)


def dry_run_flags(command: Command) -> set[str]:
    """Return the flags with which the command only shows what it would do."""
    words = _read(command)
    program, flags = words.program, words.flags
    if command[0][:1].isupper() and "-WhatIf" in command:
        return {"-WhatIf"}
    if program_name(command[0]) == "npm" and words.operands[:1] in (["run"], ["run-script"], ["start"]):
        flags = set(words.operands)  # npm runs the script anyway, and hands it only what follows `--`.
    # Any other listed program has no such flag, and may take it for a file.
    usual = _DRY_RUN_FLAGS if program.opaque or program.style == Program.LEADING else ""
    given = flags.intersection(f"{program.preview} {usual}".split())
    refusals = {f"{flag}={value}" for flag in given for value in ("false", "none", "no", "0")}
    return given if flags.isdisjoint({*refusals, "--no-dry-run"}) else set()


def _read(command: Command) -> SortedWords:
    return SortedWords(program_name(command[0]), command[1:])


def _is_one_of(choice: Choice, word: str) -> bool:
    return any(name_matches(wildcard, word) for wildcard in choice)


def _leads(leading: tuple[Choice, ...], sorted_words: SortedWords) -> bool:
    """Whether the operands start with these. One that may be a flag's value can be passed over."""
    matched = {0}
    for position, operand in enumerate(sorted_words.operands):
        if not matched or len(leading) in matched:
            break
        passed = matched if position in sorted_words.doubtful else set()
        matched = passed | {n + 1 for n in matched if _is_one_of(leading[n], operand.removeprefix("./"))}
    return len(leading) in matched


def _is_present(word: str, sorted_words: SortedWords) -> bool:
    if not is_flag(word):
        return any(name_matches(word, operand) for operand in sorted_words.operands)
    if any(name_matches(word, spelling) for spelling in sorted_words.flags):
        return True
    return word[1:].isalpha() and all(f"-{letter}" in sorted_words.flags for letter in word[1:])


class SortedWords:
    """A whole command's words, sorted into flags and operands, also where no table knows the program.

    program   The row that applies.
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
        self.program = program
        if program.style == Program.RAW:
            program = Program(style=Program.WHOLE if name == "find" else Program.ANYWHERE)
        self._add(Arguments(program, words), guess=program is UNLISTED or program.subcommands)
        if program is UNLISTED:
            self.flags.update(word for word in words if word.startswith("-"))
        if (implied := program.implied.split()) and self.flags.isdisjoint(implied[1:]):
            self.flags.add(implied[0])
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
        """Mark operands that select nothing as doubtful, as in `make -j 4 CC=gcc all` or `cargo +nightly`."""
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
    return probe not in SortedWords(command[0], [*command[1:], flag, probe]).operands
