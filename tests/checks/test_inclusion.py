"""Whatever is called wider does catch all that the narrower one does."""

import random
import re
from functools import cache
from itertools import product

import pytest

from pathrule.checks.check import BadValue
from pathrule.checks.kinds import new_check
from pathrule.checks.regex_analysis import flaws, is_included

PIECES = [
    "a",
    "b",
    "[ab]",
    ".",
    "[^a]",
    "a?",
    "a*",
    "b+?",
    "(a|bb)",
    "(ab)+",
    "^",
    "$",
    "(?!a)",
    "(?=a|b)",
    "|",
]
TEXTS = ["".join(each) for length in range(5) for each in product("ab\n", repeat=length)]


def spans(pattern):
    """Each stretch of each text that the pattern can match there."""
    return {
        (text, start, left)
        for left in range(5)
        for found in [re.compile(rf"(?:{pattern})(?=[\s\S]{{{left}}}\Z)", re.MULTILINE)]
        for text in TEXTS
        for start in range(len(text) + 1)
        if found.match(text, start)
    }


@cache
def found(pattern):
    """The stretches that a search does find."""
    compiled = re.compile(pattern, re.MULTILINE)
    return {
        (text, each.start(), len(text) - each.end()) for text in TEXTS for each in compiled.finditer(text)
    }


@pytest.mark.slow
def test_regular_expressions():
    choose = random.Random(1)
    matched = {
        p: spans(p) for p in ("".join(choose.choices(PIECES, k=choose.randint(1, 3))) for _ in range(110))
    }
    included = [
        (old, new) for old, new in product(matched, repeat=2) if old != new and is_included(old, [new])
    ]
    assert len(included) > 100
    assert [(old, new) for old, new in included if not found(old) <= matched[new]] == []
    assert [p for p in matched if matched[p] and any("never" in flaw for flaw in flaws(p))] == []


@pytest.mark.slow
@pytest.mark.parametrize("program", ["git commit", "rm", "find", "unknown"])
def test_command_words(program):
    choose = random.Random(2)
    words = [
        "a",
        "a*",
        "*",
        "?",
        "a|b",
        "-r",
        "-f",
        "-rf",
        "-r|-f",
        "-*",
        "-m",
        "-m=a*",
        "-m=*",
        "-f|a",
        "--",
    ]
    given = ["a", "ab", "./a", "b", "-r", "-f", "-rf", "-m", "-m=a", "false", "--"]
    commands = [(*program.split(), *each) for length in range(4) for each in product(given, repeat=length)]
    commands = choose.sample(commands, 300) + commands[:133]
    matched = {}
    for _ in range(50):
        try:
            check = new_check(
                "forbid_command", " ".join([program, *choose.choices(words, k=choose.randint(1, 2))])
            )
        except BadValue:
            continue
        matched[check.pattern] = set(filter(check.pattern.matches, commands))
    included = [
        (old, new) for old, new in product(matched, repeat=2) if old != new and old.is_included_in([new])
    ]
    assert len(included) > 20
    assert [(old, new) for old, new in included if not matched[old] <= matched[new]] == []
