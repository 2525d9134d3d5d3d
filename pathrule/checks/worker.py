"""Runs checks' patterns in a child process, so that a slow one costs a notice and nothing else."""

from __future__ import annotations

import marshal
import os
import sys
import time

from pathrule.base.request import NO_DEADLINE
from pathrule.checks.subjects import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any, BinaryIO

    from pathrule.checks.fields import Expression

_CPU_SECONDS = 0.8
_CPU_SECONDS_A_MEGABYTE = 0.5
_LEAST_SECONDS = 0.05
_MOST_SECONDS = 3600


class Worker:
    """Starts its process when a pattern first needs it.

    A pattern's own limit is in CPU time, so that a busy machine skips nothing. No search goes on past
    `deadline`, which is by `time.monotonic`.
    """

    def __init__(self) -> None:
        self.deadline = NO_DEADLINE
        self._child: tuple[IO[bytes], IO[bytes], Callable[[], int]] | None = None
        self._too_slow: list[str] = []

    def search(self, pattern: Expression, question: str, *texts: str) -> list[int]:
        """Answer one of `searches.QUESTIONS`. Raises Undecided if the pattern runs out of time."""
        from pathrule.checks import searches

        if pattern.literal and sum(map(len, texts)) < 2**20:  # Only the child can be stopped in time.
            return searches.QUESTIONS[question](searches.literal_finder(pattern.literal), *texts)
        lines: list[int] = self.call(pattern, "", question, str(pattern), *texts)
        return lines

    def call(self, pattern: str, module: str, function: str, *arguments: Any) -> Any:
        """Run a module's function in the child, for a pattern. Raises Undecided if it crashes or is slow.

        Without a module, the function is one of `searches.QUESTIONS`.
        """
        from pathrule.checks import searches

        megabytes = sum(len(each) for each in arguments if isinstance(each, str)) / 2**20
        if not self._child:
            spawns = _must_spawn() or megabytes > 1  # A fork would hold on to our copy of a long text.
            self._child = _spawn(searches.__file__) if spawns else _fork(searches.serve)
        questions, answers, _ = self._child
        seconds = min(max(self.deadline - time.monotonic(), _LEAST_SECONDS), _MOST_SECONDS)
        try:
            cpu_seconds = self._cpu_seconds(pattern, megabytes)
            marshal.dump((module, function, arguments, cpu_seconds, seconds), questions)
            questions.flush()
            return marshal.load(answers)
        except (EOFError, OSError):
            if not searches.ran_out_of_time(self.close()):
                raise Undecided("pattern", "crashed its search", "Simplify the pattern") from None
            self._too_slow.append(pattern)
            raise Undecided("pattern", "took too long", "Simplify the pattern") from None

    def _cpu_seconds(self, pattern: str, megabytes: float) -> float:
        """The limit for one search. Each that was too slow halves it, so that many of them end soon."""
        for_size = _CPU_SECONDS_A_MEGABYTE * megabytes
        seconds = _CPU_SECONDS * 0.5 ** len(self._too_slow) + for_size * 0.5 ** self._too_slow.count(pattern)
        return max(seconds, _LEAST_SECONDS)

    def close(self) -> int:
        """End the child, and return its exit code."""
        if not self._child:
            return 0
        (questions, answers, wait), self._child = self._child, None
        for pipe in (questions, answers):
            try:
                pipe.close()
            except OSError:
                pass
        return wait()


def _must_spawn() -> bool:
    """Whether a fork, which is ten times quicker, is unsafe: the process may have threads."""
    return not hasattr(os, "fork") or "threading" in sys.modules


def _spawn(script: str) -> tuple[IO[bytes], IO[bytes], Callable[[], int]]:
    from subprocess import DEVNULL, PIPE, Popen

    folders = [script.rsplit(os.sep, 3)[0], *filter(os.path.isabs, sys.path)]  # Ours, and then libraries'.
    child = Popen([sys.executable, "-I", "-S", script, *folders], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    assert child.stdin and child.stdout
    return child.stdin, child.stdout, child.wait


def _fork(serve: Callable[[BinaryIO, BinaryIO], None]) -> tuple[IO[bytes], IO[bytes], Callable[[], int]]:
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
    pipes = os.fdopen(questions, "wb"), os.fdopen(answers, "rb")
    return *pipes, lambda: os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
