"""Runs the patterns of text checks, so that a slow one costs a notice and nothing else."""

from __future__ import annotations

import marshal
import os
import sys

from pathrule.base.text import UNKNOWN
from pathrule.checks import searches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO

    from pathrule.cache.record import CompiledCheck

_FIRST_TIMEOUT = 0.8
_LEAST_TIMEOUT = 0.05


class TooSlow(Exception):
    """A pattern ran out of time."""


class Matcher:
    def __init__(self) -> None:
        self._child: tuple[IO[bytes], IO[bytes], Callable[[], object]] | None = None
        self._too_slow: set[str] = set()

    def gained(self, check: CompiledCheck, before: str, after: str) -> list[int]:
        """The lines on which `after` has a match more than `before`."""
        return self._ask(check, "gained", before, after, UNKNOWN) if _may_match(check, after) else []

    def first(self, check: CompiledCheck, text: str) -> int:
        """The line of the first match, or 0."""
        return sum(self._ask(check, "first", text)) if _may_match(check, text) else 0

    def close(self) -> None:
        if self._child:
            (questions, answers, wait), self._child = self._child, None
            for pipe in (questions, answers):
                try:
                    pipe.close()
                except OSError:
                    pass
            wait()

    def _ask(self, check: CompiledCheck, question: str, *texts: str) -> list[int]:
        if check["literal"]:
            return searches.QUESTIONS[question](searches.literal_finder(check["literal"]), *texts)
        if check["pattern"] in self._too_slow:
            raise TooSlow
        # Each slow pattern halves the next one's time, so that all of them together end within 2 s.
        timeout = max(_FIRST_TIMEOUT / 2 ** len(self._too_slow), _LEAST_TIMEOUT)
        self._child = self._child or (_spawn() if _must_spawn() else _fork())
        questions, answers, _ = self._child
        try:
            marshal.dump((check["pattern"], question, texts, timeout), questions)
            questions.flush()
            lines: list[int] = marshal.load(answers)
        except (EOFError, OSError):
            self._too_slow.add(check["pattern"])
            self.close()
            raise TooSlow from None
        return lines


def _may_match(check: CompiledCheck, text: str) -> bool:
    """Every match holds one of the check's needles, so most texts are cleared without loading `re`."""
    return not check["needles"] or any(needle in text for needle in check["needles"])


def _must_spawn() -> bool:
    """A fork is ten times quicker, but unsafe in a process that may have threads."""
    return not hasattr(os, "fork") or "threading" in sys.modules


def _spawn() -> tuple[IO[bytes], IO[bytes], Callable[[], object]]:
    from subprocess import DEVNULL, PIPE, Popen

    child = Popen([sys.executable, "-I", "-S", searches.__file__], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    assert child.stdin and child.stdout
    return child.stdin, child.stdout, child.wait


def _fork() -> tuple[IO[bytes], IO[bytes], Callable[[], object]]:
    (its_input, questions), (answers, its_output) = os.pipe(), os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(questions)
            searches.serve(os.fdopen(its_input, "rb"), os.fdopen(its_output, "wb"))
        finally:
            os._exit(0)
    os.close(its_input)
    os.close(its_output)
    return os.fdopen(questions, "wb"), os.fdopen(answers, "rb"), lambda: os.waitpid(child, 0)
