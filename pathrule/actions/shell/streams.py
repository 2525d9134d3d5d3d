"""What a file descriptor leads to, and the redirects and file operands that open one."""

from __future__ import annotations

import os

from pathrule.actions.action import NOWHERE, Joined, unknown_text
from pathrule.actions.shell.expansion import expand_text, expand_word
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action, Text
    from pathrule.actions.plan import CallPlan
    from pathrule.actions.shell.state import Shell
    from pathrule.actions.shell.syntax import Redirect

_STANDARD_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}


class Stream:
    """What a descriptor leads to. This base is a terminal or device, with unknown input and lost output."""

    def write(self, text: Text) -> None:
        pass

    def carry(self, shell: Shell, reads: list[Action]) -> None:
        """Note that the content of these reads is written to this stream, and to no other."""

    def take_reads(self) -> list[Action]:
        """Return the reads whose content waits in this stream, for its first reader."""
        return []

    def take(self) -> Text:
        """All the input that is left."""
        return unknown_text

    def line(self, end: str) -> str | None:
        """The next line with its end, nothing at the end of input, or None if there is no telling."""
        return None


class Pipe(Stream):
    """A stream whose text is kept for its reader."""

    def __init__(self, *texts: Text) -> None:
        self._waiting = list(texts)
        self._text = ""
        self._at = 0
        self._reads: list[Action] = []

    def carry(self, shell: Shell, reads: list[Action]) -> None:
        self._reads += reads

    def take_reads(self) -> list[Action]:
        reads, self._reads = self._reads, []
        return reads

    def write(self, text: Text) -> None:
        self._waiting.append(text)

    def take(self) -> Text:
        rest, waiting = self._text[self._at :], self._waiting
        self._text, self._at, self._waiting = "", 0, []
        return waiting[0] if len(waiting) == 1 and not rest else Joined([lambda: rest, *waiting])

    def line(self, end: str) -> str | None:
        if self._waiting:
            self._text = self.take()()
        stop = self._text.find(end, self._at) + 1 or len(self._text)
        line = self._text[self._at : stop]
        if line.endswith(UNKNOWN):
            return None
        self._at = stop
        return line


class NullDevice(Pipe):
    """`/dev/null`."""

    def carry(self, shell: Shell, reads: list[Action]) -> None:
        divert(shell, reads, NOWHERE)


class OpenFile(Stream):
    """A file that is open for writing.

    The write is put down to the command that prints to it, or, if several do, to the one that opened it.
    """

    def __init__(self, plan: CallPlan, write: Action) -> None:
        self._plan = plan
        self._write = write
        self._opener = write.commands
        self._untouched = True

    def write(self, text: Text) -> None:
        self._plan.extend(self._write, text)
        sole_writer = self._untouched or self._write.commands == self._plan.commands
        self._write.commands = self._plan.commands if sole_writer else self._opener
        self._untouched = False

    def carry(self, shell: Shell, reads: list[Action]) -> None:
        divert(shell, reads, self._write.path)


def divert(shell: Shell, reads: list[Action], path: str) -> None:
    """Note that the content of these reads goes to a file, or NOWHERE, and is not shown.

    A work tree that the line makes has no rules on disk yet, so the same place in its origin stands in.
    """
    for folder, origin in shell.scan.new_work_trees.items():
        if path.startswith(folder + os.sep):
            path = origin + path.removeprefix(folder)
    for read in reads:
        read.goes_to = lambda: path


def device(shell: Shell, word: str) -> Stream | None:
    """Return the stream behind a `/dev` path, or None for an ordinary file."""
    if not word.startswith("/dev/") or word.startswith("/dev/shm/") or ".." in word:
        return None
    if word in shell.scan.pipes:
        return shell.scan.pipes[word]
    if word in _STANDARD_STREAMS:
        return shell.stream(_STANDARD_STREAMS[word])
    if _is_descriptor(number := word.removeprefix("/dev/fd/")):
        return shell.stream(int(number))
    return NullDevice() if word == NOWHERE else Stream()


def open_to_read(shell: Shell, word: str, cwd: str | None = None) -> Stream:
    if stream := device(shell, word):
        return stream
    if not (path := shell.path(word, cwd)):
        return Stream()
    shell.plan.read(path)
    known = shell.knows_disk or shell.plan.is_written(path)
    return Pipe(shell.plan.text(path)) if known or shell.plan.exists(path) else Stream()


def open_to_write(shell: Shell, word: str, cwd: str | None = None, *, append: bool = False) -> Stream:
    if stream := device(shell, word):
        return stream
    if not (path := shell.path(word, cwd)):
        shell.lose_track()
        return Stream()
    if shell.plan.is_folder(path):
        return Stream()
    return OpenFile(shell.plan, (shell.plan.append if append else shell.plan.write)(path, str))


def expand_targets(shell: Shell, redirects: list[Redirect]) -> list[tuple[Redirect, str]]:
    """Pair each redirect with its file name or its text. Substitutions in them run before the command."""
    targets = []
    for redirect in redirects:
        if redirect.operator.startswith("<<"):
            text = expand_text(shell, redirect.target) + "\n" * (redirect.operator == "<<<")
        else:
            fields = expand_word(shell, redirect.target)
            text = fields[0] if len(fields) == 1 else UNKNOWN
        targets.append((redirect, text))
    return targets


def redirect_streams(shell: Shell, targets: list[tuple[Redirect, str]]) -> dict[int, Stream]:
    """Apply the redirects, and return the streams that they replaced."""
    replaced: dict[int, Stream] = {}
    for redirect, target in targets:
        operator = redirect.operator
        descriptors = [0 if operator[0] == "<" else 1]
        if _is_descriptor(redirect.descriptor):
            descriptors = [int(redirect.descriptor)]
        elif operator[0] == "&" or (operator == ">&" and not _is_descriptor(target) and target != "-"):
            descriptors = [1, 2]
        overwrites = operator == "<>" and descriptors == [1]
        stream = _open(shell, ">" if overwrites else operator, target)
        if overwrites:
            stream.write(unknown_text)
        for descriptor in descriptors:
            replaced.setdefault(descriptor, shell.stream(descriptor))
            shell.streams[descriptor] = stream
    return replaced


def _open(shell: Shell, operator: str, target: str) -> Stream:
    if operator.startswith("<<"):
        return Pipe(lambda: target)
    if operator.endswith("&") and (target == "-" or _is_descriptor(target.removesuffix("-"))):
        return Stream() if target == "-" else shell.stream(int(target.removesuffix("-")))
    if operator == "<>":
        shell.lose_track()
    if operator[0] == "<":
        return open_to_read(shell, target)
    return open_to_write(shell, target, append=operator.endswith(">>"))


def _is_descriptor(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
