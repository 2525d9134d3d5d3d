"""What a file descriptor leads to."""

from __future__ import annotations

from pathrule.runtime.actions import UNKNOWN, unknown_text
from pathrule.runtime.overlay import Joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.actions import Action, Text
    from pathrule.runtime.plan import Plan


class Stream:
    """A terminal or a device: its input is unknown, and its output is lost."""

    def write(self, text: Text) -> None:
        pass

    def take(self) -> Text:
        """All the input that is left."""
        return unknown_text

    def line(self, end: str) -> str | None:
        """The next line with its end, nothing at the end of input, or None if there is no telling."""
        return None


class Pipe(Stream):
    def __init__(self, *texts: Text) -> None:
        self._waiting = list(texts)
        self._text = ""
        self._at = 0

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


class OpenFile(Stream):
    """The write belongs to the one command that prints to the file, or else to the one that opened it."""

    def __init__(self, plan: Plan, write: Action) -> None:
        self._plan = plan
        self._write = write
        self._opener = write.commands
        self._untouched = True

    def write(self, text: Text) -> None:
        self._plan.extend(self._write, text)
        sole_writer = self._untouched or self._write.commands == self._plan.commands
        self._write.commands = self._plan.commands if sole_writer else self._opener
        self._untouched = False
