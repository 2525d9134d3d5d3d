"""The two questions that text checks ask, and a process that answers them under a hard time limit.

Nothing can interrupt `re` in time once it backtracks, so patterns run in a child that ends itself.
This file also runs as that child's script, and so imports from pathrule only what it is asked to run.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO

    Finder = Callable[[str], Iterator[tuple[int, str]]]
    """Yields the offset and the string of each match."""

_MOST_LINES = 50
_ALLOW = "pathrule-allow"
"""A match under such a comment is not taken for its twin elsewhere, and does not use up the lines."""
_LAYOUT = str.maketrans("'`", '""', " \t\n;,")
"""Takes out of a match what a formatter changes."""


def gained(find: Finder, before: str, after: str, gap: str) -> list[int]:
    """The lines of `after` whose matches `before` did not have, or not as many times.

    A match across a `gap`, which stands for unknown text, is no evidence. Nor is a reformatted one.
    """
    spare: dict[int, int] = {}
    old_lines: dict[int, int] = {}
    for _, in_line, match in _located(find, before, gap):
        spare[match] = spare.get(match, 0) + 1
        old_lines[in_line] = old_lines.get(in_line, 0) + 1
    numbers, matches = [], []
    for number, in_line, match in _located(find, after, gap):
        if old_lines.get(in_line):
            old_lines[in_line] -= 1
            spare[match] -= 1
        else:
            numbers.append(number)
            matches.append(match)
    lines: dict[int, None] = {}
    most = _MOST_LINES + after.count(_ALLOW)
    for number, match in zip(numbers, matches, strict=True):
        if spare.get(match):
            spare[match] -= 1
        elif len(lines) < most:
            lines[number] = None
    return list(lines)


def first(find: Finder, text: str) -> list[int]:
    """The line of the first match, if there is one."""
    for offset, _ in find(text):
        return [text.count("\n", 0, offset) + 1]
    return []


QUESTIONS: dict[str, Callable[..., list[int]]] = {"gained": gained, "first": first}


def literal_finder(literal: str) -> Finder:
    def find(text: str) -> Iterator[tuple[int, str]]:
        offset = text.find(literal)
        while offset >= 0:
            yield offset, literal
            offset = text.find(literal, offset + len(literal))

    return find


def _located(find: Finder, text: str, gap: str) -> Iterator[tuple[int, int, int]]:
    """For each match: its line's number, a hash of it with that line, and a hash of it alone."""
    number, line, start, end = 1, 0, 0, -1
    for offset, string in find(text):
        if offset > end:
            number += text.count("\n", start, offset)
            start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset)
            end = len(text) if end < 0 else end
            above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
            line = hash((text[start:end], _ALLOW in above))
        if gap not in string:
            match = hash(string.translate(_LAYOUT))
            yield number, hash((line, match)), match


def _pattern_finder(pattern: str) -> Finder:
    import re

    compiled = re.compile(pattern, re.MULTILINE)
    return lambda text: ((match.start(), match[0]) for match in compiled.finditer(text))


def serve(questions: BinaryIO, answers: BinaryIO) -> None:
    """Answer until the pipe closes, or a question takes more than its CPU time or its time by the clock.

    Neither the signal nor faulthandler's watchdog needs the interpreter's lock to end the process.
    """
    import faulthandler

    nowhere = os.open(os.devnull, os.O_WRONLY)
    while True:
        try:
            module, name, arguments, cpu_seconds, seconds = marshal.load(questions)
        except EOFError:
            return
        if module:
            function = getattr(__import__(module, fromlist=["*"]), name)
        else:
            function, arguments = QUESTIONS[name], (_pattern_finder(arguments[0]), *arguments[1:])
        timeout = seconds if _limit_cpu(cpu_seconds) else min(seconds, cpu_seconds)
        faulthandler.dump_traceback_later(timeout, exit=True, file=nowhere)
        answer = function(*arguments)
        faulthandler.cancel_dump_traceback_later()
        _limit_cpu(0)
        del arguments  # Before the next texts arrive.
        marshal.dump(answer, answers)
        answers.flush()


def ran_out_of_time(exit_code: int) -> bool:
    """Whether the process ended at one of its limits: by the watchdog, or by the signal."""
    return exit_code in (1, -getattr(__import__("_signal"), "SIGPROF", -1))


def _limit_cpu(seconds: float) -> bool:
    """Have the system end this process after so much more CPU time, or never for 0. Windows cannot."""
    signal = __import__("_signal")  # `signal` imports `enum`.
    if not hasattr(signal, "setitimer"):
        return False
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    signal.setitimer(signal.ITIMER_PROF, seconds)
    return True


if __name__ == "__main__":
    sys.path += sys.argv[1:]
    serve(sys.stdin.buffer, sys.stdout.buffer)
