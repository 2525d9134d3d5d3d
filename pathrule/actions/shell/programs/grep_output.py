"""The lines or file names that grep prints."""

from __future__ import annotations

from pathrule.actions.overlay import FILE, FOLDER
from pathrule.actions.shell.programs.filters import lines_of, sole_input, text_of
from pathrule.actions.shell.programs.regex import (
    BASIC,
    EXTENDED,
    FIXED,
    WHOLE_LINE,
    WHOLE_WORD,
    BoundedRegex,
    CannotEvaluate,
)
from pathrule.actions.shell.programs.walk import Walk
from pathrule.actions.shell.wildcards import Wildcard, any_matches
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Text
    from pathrule.actions.shell.simple_command import SimpleCommand

_MATCHING_FLAGS = "-e -E -F -i -s -w -x"
_LISTING_FLAGS = "-l -r -R -n -I -Z --null --include --exclude --exclude-dir --recursive --files-with-matches"
_FILE_COST = 20_000
"""Opening one file, in the units of the scan's allowance for matching."""


def grep(call: SimpleCommand, inputs: list[Text]) -> str:
    args = call.args
    if not args.has("-l --files-with-matches"):
        lines = selected_lines(call, inputs)
        return UNKNOWN if lines is None else text_of(lines)
    if not args.only(f"{_MATCHING_FLAGS} {_LISTING_FLAGS}"):
        return UNKNOWN
    try:
        return _matching_files(call, _regexes(call), args.operands[0 if args.has("-e") else 1 :] or ["."])
    except CannotEvaluate:
        return UNKNOWN


def selected_lines(call: SimpleCommand, inputs: list[Text]) -> list[str] | None:
    if (text := sole_input(call, inputs, f"{_MATCHING_FLAGS} -v -h -q --quiet --silent")) is None:
        return None
    try:
        regexes = _regexes(call)
        return [line for line in lines_of(text) if _any_finds(regexes, line) != call.args.has("-v")]
    except CannotEvaluate:
        return None


def _regexes(call: SimpleCommand) -> list[BoundedRegex]:
    args = call.args
    patterns = args.values("-e") or args.operands[:1]
    if "\n" in "".join(patterns):
        raise CannotEvaluate
    fixed, extended = args.has("-F") or call.name == "fgrep", args.has("-E") or call.name == "egrep"
    dialect = FIXED if fixed else EXTENDED if extended else BASIC
    around = WHOLE_LINE if args.has("-x") else WHOLE_WORD if args.has("-w") else ("", "")
    return [BoundedRegex(call.shell.scan, each, dialect, "i" * args.has("-i"), around) for each in patterns]


def _any_finds(regexes: list[BoundedRegex], line: str) -> bool:
    return any(regex.finds(line) for regex in regexes)


def _matching_files(call: SimpleCommand, regexes: list[BoundedRegex], words: list[str]) -> str:
    scan, walk = call.shell.scan, Walk(call, follows_roots=True)
    included, excluded, pruned = (
        [Wildcard(pattern) for pattern in call.args.values(flag)]
        for flag in ("--include", "--exclude", "--exclude-dir")
    )
    names = []
    for found in (found for word in words for found in walk.below(word)):
        if found.kind == FOLDER:
            found.pruned = not call.args.has("-r -R --recursive") or any_matches(pruned, found.name)
        elif found.kind == FILE and not any_matches(excluded, found.name):
            if included and not any_matches(included, found.name):
                continue
            text = call.plan.text(found.path)() if scan.matching_left > 0 else UNKNOWN
            scan.matching_left -= _FILE_COST + 10 * len(text)
            if UNKNOWN in text:
                walk.complete = False
            elif any(_any_finds(regexes, line) for line in lines_of(text)):
                names.append(found.word)
    end = "\0" if call.args.has("-Z --null") else "\n"
    return "".join(name + end for name in names + [UNKNOWN] * (not walk.complete))
