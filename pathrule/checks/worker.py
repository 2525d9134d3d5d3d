"""Runs checks' patterns in a child process, so that a slow one costs a notice and nothing else."""

from __future__ import annotations

import marshal
import os
import sys

from pathrule.checks.subjects import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, BinaryIO

    from pathrule.checks.fields import Expression

_FIRST_TIMEOUT = 0.8
_LEAST_TIMEOUT = 0.05


class Worker:
    """Starts its process when a pattern first needs it."""

    def __init__(self) -> None:
        self._child: tuple[IO[bytes], IO[bytes], Callable[[], object]] | None = None
        self._too_slow: set[str] = set()

    def search(self, pattern: Expression, question: str, *texts: str) -> list[int]:
        """Answer one of `searches.QUESTIONS`. Raises Undecided if the pattern runs out of time."""
        from pathrule.checks import searches

        if pattern.literal:
            return searches.QUESTIONS[question](searches.literal_finder(pattern.literal), *texts)
        if pattern not in self._too_slow:
            # Each slow pattern halves the next one's time, so that all of them together end within 2 s.
            timeout = max(_FIRST_TIMEOUT / 2 ** len(self._too_slow), _LEAST_TIMEOUT)
            self._child = self._child or (
                _spawn(searches.__file__) if _must_spawn() else _fork(searches.serve)
            )
            questions, answers, _ = self._child
            try:
                marshal.dump((str(pattern), question, texts, timeout), questions)
                questions.flush()
                lines: list[int] = marshal.load(answers)
                return lines
            except (EOFError, OSError):
                self._too_slow.add(pattern)
                self.close()
        raise Undecided("pattern", "took too long", "Simplify the pattern")

    def close(self) -> None:
        if self._child:
            (questions, answers, wait), self._child = self._child, None
            for pipe in (questions, answers):
                try:
                    pipe.close()
                except OSError:
                    pass
            wait()


def _must_spawn() -> bool:
    """Whether a fork, which is ten times quicker, is unsafe: the process may have threads."""
    return not hasattr(os, "fork") or "threading" in sys.modules


def _spawn(script: str) -> tuple[IO[bytes], IO[bytes], Callable[[], object]]:
    from subprocess import DEVNULL, PIPE, Popen

    child = Popen([sys.executable, "-I", "-S", script], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    assert child.stdin and child.stdout
    return child.stdin, child.stdout, child.wait


def _fork(serve: Callable[[BinaryIO, BinaryIO], None]) -> tuple[IO[bytes], IO[bytes], Callable[[], object]]:
    (its_input, questions), (answers, its_output) = os.pipe(), os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(questions)
            serve(os.fdopen(its_input, "rb"), os.fdopen(its_output, "wb"))
        finally:
            os._exit(0)
    os.close(its_input)
    os.close(its_output)
    return os.fdopen(questions, "wb"), os.fdopen(answers, "rb"), lambda: os.waitpid(child, 0)
