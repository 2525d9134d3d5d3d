"""The two questions that text checks ask, and a process that answers them under a hard deadline.

Nothing can interrupt `re` in time once it backtracks, so patterns run in a child that ends itself.
This file also runs as that child's script, and so imports nothing from pathrule.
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


def gained(find: Finder, before: str, after: str, gap: str) -> list[int]:
    """The lines of `after` whose matches `before` did not have, or not as many times.

    A match across a `gap`, which stands for unknown text, is no evidence.
    """
    spare: dict[str, int] = {}
    old_lines: dict[tuple[str, str], int] = {}
    for _, line, string in _located(find, before):
        spare[string] = spare.get(string, 0) + 1
        old_lines[line, string] = old_lines.get((line, string), 0) + 1
    on_new_lines = []
    for number, line, string in _located(find, after):
        if old_lines.get((line, string)):
            old_lines[line, string] -= 1
            spare[string] -= 1
        elif gap not in string:
            on_new_lines.append((number, string))
    lines: dict[int, None] = {}
    for number, string in on_new_lines:
        spare[string] = spare.get(string, 0) - 1
        if spare[string] < 0 and len(lines) < _MOST_LINES:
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


def _located(find: Finder, text: str) -> Iterator[tuple[int, str, str]]:
    lines, number, position = text.split("\n"), 0, 0
    for offset, string in find(text):
        number += text.count("\n", position, offset)
        position = offset
        yield number + 1, lines[number], string


def _pattern_finder(pattern: str) -> Finder:
    import re

    compiled = re.compile(pattern, re.MULTILINE)
    return lambda text: ((match.start(), match[0]) for match in compiled.finditer(text))


def serve(questions: BinaryIO, answers: BinaryIO) -> None:
    """Answer until the pipe closes. faulthandler's watchdog needs no interpreter lock to end the process."""
    import faulthandler

    nowhere = os.open(os.devnull, os.O_WRONLY)
    while True:
        try:
            pattern, question, texts, timeout = marshal.load(questions)
        except EOFError:
            return
        find = _pattern_finder(pattern)
        faulthandler.dump_traceback_later(timeout, exit=True, file=nowhere)
        lines = QUESTIONS[question](find, *texts)
        faulthandler.cancel_dump_traceback_later()
        marshal.dump(lines, answers)
        answers.flush()


if __name__ == "__main__":
    serve(sys.stdin.buffer, sys.stdout.buffer)
