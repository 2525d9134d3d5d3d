"""`find`, evaluated against the planned disk when something depends on what it finds."""

from __future__ import annotations

import math
import os
import time

from pathrule.actions.action import lazy_text
from pathrule.actions.overlay import FILE, FOLDER, LINK
from pathrule.actions.shell.programs.walk import Walk, WalkedPath
from pathrule.actions.shell.state import MAX_ITEMS
from pathrule.actions.shell.syntax import whole_number
from pathrule.actions.shell.wildcards import Wildcard
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.shell.simple_command import SimpleCommand
    from pathrule.actions.shell.state import Status

    Test = Callable[[WalkedPath], Status]

_RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTERS = {
    "-print": 0,
    "-print0": 0,
    "-ls": 0,
    "-printf": 1,
    "-fprint": 1,
    "-fprint0": 1,
    "-fls": 1,
    "-fprintf": 2,
}
_OPTIONS = (
    "-true",
    "-depth",
    "-d",
    "-xdev",
    "-mount",
    "-follow",
    "-noleaf",
    "-daystart",
    "-nowarn",
    "-regextype",
)
_BARE_TESTS = ("-empty", "-readable", "-writable", "-executable", "-nouser", "-nogroup", "-false", "-quit")
_TEST_COST = 100
"""One word of the expression on one entry, in the units of the scan's allowance for matching."""

NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-regex", "-iregex")
_KINDS = {FILE: "f", FOLDER: "d", LINK: "l"}
_SIZE_UNITS = {"c": 1, "w": 2, "b": 512, "k": 2**10, "M": 2**20, "G": 2**30}


class _Effect:
    """An action of the expression, with the entries that reach it. None stands for unknown ones."""

    def __init__(self, flag: str, words: list[str]) -> None:
        self.flag = flag
        self.words = words
        self.reached: list[WalkedPath | None] = []

    def names(self) -> list[str]:
        return [found.word if found else UNKNOWN for found in self.reached]


class _Find:
    """A parsed `find` command, which can walk the planned disk."""

    def __init__(self, call: SimpleCommand) -> None:
        self.call = call
        words = list(call.args.operands)
        self.follows = False
        while words and words[0] in ("-H", "-L", "-P", "-E", "-x", "-s"):
            self.follows |= words.pop(0) in ("-H", "-L")
        count = next((n for n, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
        self.roots = words[:count] or ["."]
        self._ahead = words[count:][::-1]
        self.effects: list[_Effect] = []
        self._depths = {"-mindepth": 0, "-maxdepth": MAX_ITEMS}
        self._asks_for_names = False
        self._sure = True
        self._test = self._either()
        if not self.effects:
            self._test = self._sequence([self._test, self._effect("-print", [])], True)

    # Reading the expression

    def _take(self, *choices: str) -> bool:
        return bool(self._ahead and self._ahead[-1] in choices and self._ahead.pop())

    def _next(self) -> str:
        return self._ahead.pop() if self._ahead else ""

    def _either(self) -> Test:
        with self.call.shell.scan:
            choices = [self._all()]
            while self._take("-o", "-or"):
                choices.append(self._all())
        return self._sequence(choices, False)

    def _all(self) -> Test:
        tests = []
        while self._ahead and self._ahead[-1] not in ("-o", "-or", ")"):
            if not self._take("-a", "-and"):
                tests.append(self._term())
        return self._sequence(tests, True)

    def _term(self) -> Test:
        flag = self._next()
        if flag in ("!", "-not"):
            asked, inner = self._asks_for_names, self._term()
            self._asks_for_names = asked
            return lambda found: None if (status := inner(found)) is None else not status
        if flag == "(":
            group = self._either()
            self._take(")")
            return group
        if flag in _RUNNERS:
            return self._effect(flag, self._command())
        if flag in _PRINTERS or flag == "-delete":
            return self._effect(flag, [self._next() for _ in range(_PRINTERS.get(flag, 0))])
        if flag == "-prune":
            self._asks_for_names = False
            return self._prune
        if flag in self._depths:
            self._depths[flag] = whole_number(self._next()) or 0
        elif flag == "-regextype":
            self._next()
        if flag in self._depths or flag in _OPTIONS:
            return lambda _: True
        self._asks_for_names |= flag in NAME_TESTS
        return make_test(self.call, flag, "" if flag in _BARE_TESTS or flag[:1] != "-" else self._next())

    def _command(self) -> list[str]:
        words: list[str] = []
        while self._ahead and words[-1:] != [";"] and words[-2:] != ["{}", "+"]:
            words.append(self._next())
        return words

    # Evaluating it

    def _sequence(self, tests: list[Test], goes_on: bool) -> Test:
        """Join tests with "and" if `goes_on` is True, or else with "or"."""

        def test(found: WalkedPath) -> Status:
            sure = self._sure
            result: Status = goes_on
            for each in tests:
                status = each(found)
                if status is None:
                    result, self._sure = None, False
                elif status != goes_on:
                    result = status
                    break
            self._sure = sure
            return result

        return test

    def _effect(self, flag: str, words: list[str]) -> Test:
        self.effects.append(effect := _Effect(flag, words))

        def test(found: WalkedPath) -> Status:
            if self._sure or effect.reached[-1:] != [None]:
                effect.reached.append(found if self._sure else None)
            return None if flag in _RUNNERS and words[-1:] == [";"] else True

        return test

    def _prune(self, found: WalkedPath) -> Status:
        found.pruned = True
        return True

    def walk(self) -> None:
        scan, walk = self.call.shell.scan, Walk(self.call, follows_roots=self.follows)
        for found in (found for root in self.roots for found in walk.below(root)):
            found.pruned = found.depth >= self._depths["-maxdepth"]
            scan.matching_left -= _TEST_COST * len(self.call.words)
            if scan.matching_left < 0:
                walk.complete = False
                break
            if found.depth >= self._depths["-mindepth"]:
                self._test(found)
            if not found.depth:
                top = found.path
            elif not self._asks_for_names:
                scan.listed_files[found.path] = top
        for effect in self.effects:
            effect.reached += [None] * (not walk.complete)

    def output(self) -> str:
        ends = {"-print": "\n", "-print0": "\0"}
        printers = [effect for effect in self.effects if effect.flag in _PRINTERS]
        if any(effect.flag not in ends for effect in printers):
            return UNKNOWN
        return "".join(name + ends[effect.flag] for effect in printers for name in effect.names())


def find(call: SimpleCommand) -> None:
    search = _Find(call)
    for root in search.roots:
        call.look(root)
    for effect in search.effects:
        if effect.flag.startswith("-f"):
            call.write(effect.words[0])
    if all(effect.flag in _PRINTERS for effect in search.effects):

        def output() -> str:
            search.walk()
            return search.output()

        call.print(lazy_text(output))
        return
    search.walk()
    for effect in search.effects:
        if effect.flag == "-delete":
            _delete(call, effect)
        elif effect.flag in _RUNNERS:
            _run(call, effect)
    call.print(search.output())
    call.status = None


def _delete(call: SimpleCommand, effect: _Effect) -> None:
    for found in reversed(effect.reached):
        if found is None:
            call.lose_track()
        elif found.kind != FOLDER or not call.plan.listing(found.path):
            call.plan.delete(found.path)


def _run(call: SimpleCommand, effect: _Effect) -> None:
    *words, end = effect.words or [""]
    if end == "+" and not effect.flag.endswith("dir"):
        if effect.reached:
            call.run(words[:-1] + effect.names())
        return
    for found in effect.reached[:MAX_ITEMS] + [None] * (len(effect.reached) > MAX_ITEMS):
        child, name = call.child(), found.word if found else UNKNOWN
        if effect.flag.endswith("dir"):
            child.cwd, name = (os.path.dirname(found.path), "./" + found.name) if found else ("", UNKNOWN)
        call.run([word.replace("{}", name) for word in words], child)


def make_test(call: SimpleCommand, flag: str, value: str) -> Test:
    """Return one test of the expression. It answers None where the scanner cannot tell."""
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
    from pathrule.actions.shell.programs.regex import (
        BASIC,
        EXTENDED,
        WHOLE_LINE,
        BoundedRegex,
        CannotEvaluate,
    )

    is_extended = not {"-E", "posix-extended", "posix-egrep", "egrep"}.isdisjoint(call.words)
    try:
        if not is_extended and any(sign in pattern for sign in "+?{"):
            raise CannotEvaluate  # GNU's and BSD's default dialects differ in these.
        dialect = EXTENDED if is_extended else BASIC
        regex = BoundedRegex(call.shell.scan, pattern, dialect, "i" * (flag == "-iregex"), WHOLE_LINE)
    except CannotEvaluate:
        return lambda _: None

    def test(found: WalkedPath) -> Status:
        try:
            return bool(regex.finds(found.word))
        except CannotEvaluate:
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
