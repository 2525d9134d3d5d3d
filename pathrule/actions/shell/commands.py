"""The WORDS of `forbid_command` and `unless_command`, and whether a command is one of them."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.base.globs import name_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Command
    from pathrule.actions.shell.reading import Reading

Choice = tuple[str, ...]
"""The alternatives of one word."""

Words = tuple[Choice, tuple[Choice, ...], tuple[Choice, ...]]
"""The program, its leading operands, and the words that may stand anywhere."""

_OPERATORS = ("&&", "||", ";", "&", ">", ">>", "<")


def program_name(word: str) -> str:
    """`git` for `/usr/bin/git` and `git.exe` alike."""
    name = word[max(word.rfind("/"), word.rfind("\\")) + 1 :]
    return name[:-4].lower() if name[-4:].lower() in (".exe", ".cmd", ".bat") else name


def compile_words(text: str) -> Words:
    from pathrule.actions.shell.reading import takes_value

    program, *rest = _choices(text)
    names = tuple(program_name(word) for word in program)
    leading: list[Choice] = []
    anywhere: list[Choice] = []
    while rest:
        choice = rest.pop(0)
        if not any(map(_is_flag, choice)):
            leading.append(tuple(word.removeprefix("./") for word in choice))
            continue
        before = (names[0].rstrip("*"), *(words[0] for words in leading))
        if rest and not _is_flag(rest[0][0]) and any(takes_value(before, flag) for flag in choice):
            values = rest.pop(0)
            choice = tuple(f"{flag}={value}" for flag in choice for value in values)
        anywhere.append(choice)
    return names, tuple(leading), tuple(anywhere)


def _choices(text: str) -> list[Choice]:
    import shlex

    try:
        words = shlex.split(text.replace("\\", "/"))
    except ValueError:
        raise UserError(f"the command '{text}' has an unclosed quote; close or remove it") from None
    if not words or _is_flag(words[0]):
        raise UserError(f"the command '{text}' names no program; write it like `git push --force|-f`")
    if any(word in _OPERATORS for word in words):
        raise UserError(f"'{text}' is more than one command; give each program and its words separately")
    # A last `--` is the point, as in `git checkout --`. Any other may be left out of a command.
    choices = [tuple(word.split("|")) for word in words[:-1] if word != "--"] + [tuple(words[-1].split("|"))]
    if any("" in choice for choice in choices):
        raise UserError(f"the command '{text}' has an empty alternative; write `a|b` without spaces")
    return choices


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def words_match(words: Words, command: Command) -> bool:
    names, leading, anywhere = words
    if not command or not _is_one_of(names, program_name(command[0])):
        return False
    reading = _read(command)
    return _leads(leading, reading) and all(
        any(word in command if word == "--" else _is_present(word, reading) for word in choice)
        for choice in anywhere
    )


def operands(command: Command) -> list[str]:
    """The words that are neither flags nor their values, subcommands first."""
    return _read(command).operands if command else []


def _read(command: Command) -> Reading:
    from pathrule.actions.shell.reading import Reading

    return Reading(program_name(command[0]), command[1:])


def _is_one_of(choice: Choice, word: str) -> bool:
    return any(name_matches(wildcard, word) for wildcard in choice)


def _leads(leading: tuple[Choice, ...], reading: Reading) -> bool:
    """Whether the operands start with these. One that may be a flag's value can be passed over."""
    matched = {0}
    for position, operand in enumerate(reading.operands):
        if not matched or len(leading) in matched:
            break
        passed = matched if position in reading.doubtful else set()
        matched = passed | {n + 1 for n in matched if _is_one_of(leading[n], operand.removeprefix("./"))}
    return len(leading) in matched


def _is_present(word: str, reading: Reading) -> bool:
    if not _is_flag(word):
        return any(name_matches(word, operand) for operand in reading.operands)
    if any(name_matches(word, spelling) for spelling in reading.flags):
        return True
    return word[1:].isalpha() and all(f"-{letter}" in reading.flags for letter in word[1:])
