"""The tests of a `find` expression. Each answers None where the scanner cannot tell."""

from __future__ import annotations

import math
import os
import time

from pathrule.actions.overlay import FILE, FOLDER, LINK
from pathrule.actions.shell.syntax import whole_number
from pathrule.actions.shell.wildcards import Wildcard
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.shell.call import SimpleCommand
    from pathrule.actions.shell.programs.walk import WalkedPath
    from pathrule.actions.shell.state import Status

    Test = Callable[[WalkedPath], Status]

NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-regex", "-iregex")
_KINDS = {FILE: "f", FOLDER: "d", LINK: "l"}
_SIZE_UNITS = {"c": 1, "w": 2, "b": 512, "k": 2**10, "M": 2**20, "G": 2**30}


def make_test(call: SimpleCommand, flag: str, value: str) -> Test:
    if UNKNOWN in value:
        return lambda _: None
    if flag in ("-regex", "-iregex"):
        return _regex_test(call, flag, value)
    if flag in NAME_TESTS:
        return _name_test(call, flag, value)
    if flag == "-type":
        return lambda found: _KINDS[found.kind] in value
    return lambda found: None if call.plan.is_written(found.path) else _status_test(call, flag, value, found)


def _name_test(call: SimpleCommand, flag: str, pattern: str) -> Test:
    fold = str.lower if flag.startswith("-i") else str
    wildcard = Wildcard(fold(pattern))
    whole = flag not in ("-name", "-iname")

    def test(found: WalkedPath) -> Status:
        text = found.word if whole else found.name
        call.shell.scan.matching_left -= len(text) * len(pattern)
        return wildcard.matches(fold(text)) if wildcard.understood else None

    return test


def _regex_test(call: SimpleCommand, flag: str, pattern: str) -> Test:
    from pathrule.actions.shell.programs.regex import BASIC, EXTENDED, WHOLE_LINE, Regex, Unsure

    is_extended = not {"-E", "posix-extended", "posix-egrep", "egrep"}.isdisjoint(call.words)
    try:
        if not is_extended and any(sign in pattern for sign in "+?{"):
            raise Unsure  # GNU's and BSD's default dialects differ in these.
        dialect = EXTENDED if is_extended else BASIC
        regex = Regex(call.shell.scan, pattern, dialect, "i" * (flag == "-iregex"), WHOLE_LINE)
    except Unsure:
        return lambda _: None

    def test(found: WalkedPath) -> Status:
        try:
            return bool(regex.finds(found.word))
        except Unsure:
            return None

    return test


def _status_test(call: SimpleCommand, flag: str, value: str, found: WalkedPath) -> Status:
    try:
        status = os.lstat(found.path)
        if flag == "-newer":
            return status.st_mtime > os.stat(call.path(value) or "").st_mtime
    except OSError:
        return None
    age = time.time() - status.st_mtime
    if flag == "-empty":
        return not (call.plan.listing(found.path) if found.kind == FOLDER else status.st_size)
    if flag == "-mtime":
        return _compare(age // 86400, value)
    if flag == "-mmin":
        return _compare(age / 60 if value[:1] in "+-" else math.ceil(age / 60), value)
    if flag == "-size":
        unit = _SIZE_UNITS.get(value[-1:], 512)
        return _compare(math.ceil(status.st_size / unit), value.rstrip("".join(_SIZE_UNITS)))
    return None


def _compare(amount: float, limit: str) -> Status:
    if (number := whole_number(limit.lstrip("+-"))) is None:
        return None
    return amount > number if limit[0] == "+" else amount < number if limit[0] == "-" else amount == number
