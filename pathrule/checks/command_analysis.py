"""What can be told from WORDS alone: whether other WORDS include them, and whether they can match."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from pathrule.actions.shell.commands import Choice, SortedWords, Words, is_flag, takes_value, words_match
from pathrule.actions.shell.tables import find_program
from pathrule.base.globs import has_wildcard, name_includes, name_matches

_MOST_VARIANTS = 5000
_OTHER_NOTATION = re.compile(r"^\^|\w\$$|^\w*\(|\[\w-\w|\{[^{}]*,[^{}]*\}")
_FLAG_AMONG_WILDCARDS = re.compile(r"\*+--\w")
_FILE_NAME = re.compile(r"^\S*/\S*$|^\**\.|\.\w+$")
_TEXT_FLAGS = ("--message", "--title")
_FILLED_IN = str.maketrans("*?", "xx")


class _Variant(NamedTuple):
    """WORDS without alternatives. A command that matches has something that matches each of `anywhere`."""

    program: str
    leading: tuple[str, ...]
    anywhere: frozenset[str]


def is_included(words: Words, others: Sequence[Words]) -> bool:
    """Whether every command that matches these words surely matches one of the others."""
    if words in others:
        return True
    variants = list(islice(_variants(words), _MOST_VARIANTS + 1))
    return len(variants) <= _MOST_VARIANTS and all(
        any(_includes(other, variant) for other in others) for variant in variants
    )


def implies(variables: Sequence[Choice], others: Sequence[Choice]) -> bool:
    """Whether a command that has these `NAME=value` words surely has the others."""
    return all(
        any(all(any(name_includes(each, word) for each in other) for word in own) for own in variables)
        for other in others
    )


def _variants(words: Words) -> Iterator[_Variant]:
    programs, leading, anywhere = words
    for program, *operands in product(programs, *leading):
        ways = [[way for word in choice for way in _ways(word, program, operands)] for choice in anywhere]
        for chosen in product(*ways):
            yield _Variant(program, tuple(operands), frozenset().union(*chosen))


def _ways(word: str, program: str, operands: list[str]) -> list[set[str]]:
    """What a command has if it has this word. `-rf` may be one flag or two, and `-m=text` is also `-m`."""
    is_known = find_program(program) is not None and not any(map(has_wildcard, (program, *operands)))
    if _is_cluster(word):
        readings = (SortedWords(program, order) for order in ([*operands, word], [word, *operands]))
        is_always_split = is_known and all(word not in reading.flags for reading in readings)
        return [_letters(word)] if is_always_split else [_letters(word), {word}]
    flag, _, value = word.partition("=")
    # A flag that is set to `false` does not count as given.
    is_given = is_known and is_flag(word) and not has_wildcard(flag) and not name_matches(value, "false")
    return [{word, flag} if is_given else {word}]


def _includes(words: Words, variant: _Variant) -> bool:
    programs, leading, anywhere = words
    pairs = zip((programs, *leading), (variant.program, *variant.leading), strict=False)
    return (
        len(leading) <= len(variant.leading)
        and all(any(name_includes(word, own) for word in choice) for choice, own in pairs)
        and all(any(_is_implied(word, variant.anywhere) for word in choice) for choice in anywhere)
    )


def _is_implied(word: str, present: frozenset[str]) -> bool:
    if word in present or (_is_cluster(word) and _letters(word) <= present):
        return True
    alike = (each for each in present if is_flag(each) == is_flag(word) and each != "--")
    return any(name_includes(word, each) for each in alike)


def _is_cluster(word: str) -> bool:
    return is_flag(word) and word[1:].isalpha()


def _letters(cluster: str) -> set[str]:
    return {f"-{letter}" for letter in cluster[1:]}


def flaws(words: Words, spellings: list[tuple[str, ...]]) -> Iterator[str]:
    """Why the words may miss the commands that they were written for. The likeliest cause comes first."""
    programs, leading, anywhere = words
    if any(" " in program for program in programs):
        yield "names a program with a space in it; take out the inner quotes"
    for position, choice in enumerate((programs, *leading, *anywhere)):
        # Further on, `.env.*` may be files and `test:*` scripts.
        names_a_command = position == 0 or (position == 1 and _has_subcommands(programs[0]))
        for word in choice:
            if _OTHER_NOTATION.search(word) or (names_a_command and word.endswith((".*", ":*"))):
                yield f"takes `{word}` literally; WORDS know only `*`, `?` and `a|b`"
    for position, choice in enumerate(leading):
        before = (programs[0], *(each[0] for each in leading[:position]))
        for word in choice:
            yield from _operand_flaws(word, before)
    for spelling in spellings:
        command = [word.translate(_FILLED_IN) for word in spelling]
        # A flag that takes a value would swallow the next flag.
        padded = [each for word in command for each in ((word, "x") if is_flag(word) else (word,))]
        if not words_match(words, tuple(command)) and not words_match(words, tuple(padded)):
            yield "does not even match a command spelled that way; give each flag as a word of its own"


def _operand_flaws(word: str, before: tuple[str, ...]) -> Iterator[str]:
    if _FLAG_AMONG_WILDCARDS.match(word):
        yield f"looks for `{word}` among the operands, where no flag is; write `{word.strip('*')}`"
    flag = next((flag for flag in _TEXT_FLAGS if takes_value(before, flag)), "")
    # The operand of `git tag` or `git merge` is a name, for which `v*` is a sound pattern.
    is_text = (
        " " in word or word[:1] == word[-1:] == "*" or ("*" in word and before[-1] in ("commit", "create"))
    )
    if flag and is_text and word.strip("*") and not _FILE_NAME.search(word):
        yield f"looks for `{word}` among the operands, and not in a flag's value; write `{flag} {word}`"


def _has_subcommands(program: str) -> bool:
    row = find_program(program)
    return bool(row and row.subcommands)
