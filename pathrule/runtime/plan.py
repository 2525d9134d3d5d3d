"""The actions of one tool call, gathered over a picture of the disk that follows them."""

from __future__ import annotations

import os

from pathrule.runtime.actions import CREATE, DELETE, LOOK, MODIFY, READ, RUN, WRITES, Action, unknown_text
from pathrule.runtime.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.actions import Command, Text


class Plan:
    """Takes absolute paths, and never changes the disk.

    actions   What the call would do, in order.
    opaque    The commands whose effect on files is not fully known, such as scripts.
    notices   What the user should hear, such as a limit that was passed.
    commands  Set by the shell scanner to the command at work, so that each action names it.
    """

    def __init__(self) -> None:
        self.actions: list[Action] = []
        self.opaque: list[Action] = []
        self.notices: list[str] = []
        self.commands: tuple[Command, ...] = ()
        self._texts: dict[str, Text | None] = {}

    @property
    def read_only(self) -> bool:
        return not self.opaque and not any(action.operation in WRITES for action in self.actions)

    def exists(self, path: str) -> bool:
        return self._texts[path] is not None if path in self._texts else os.path.lexists(path)

    def text(self, path: str) -> Text:
        """The file's text at this point of the call."""
        if path in self._texts:
            return self._texts[path] or str
        return lambda: text_on_disk(path)

    def look(self, path: str) -> None:
        self.actions.append(Action(LOOK, path, commands=self.commands))

    def read(self, path: str) -> None:
        self.actions.append(Action(READ, path, commands=self.commands))

    def write(self, path: str, text: Text = unknown_text) -> None:
        operation = MODIFY if self.exists(path) else CREATE
        self.actions.append(Action(operation, path, text=text, commands=self.commands))
        self._texts[path] = text

    def delete(self, path: str) -> None:
        if self.exists(path):
            tree = os.path.isdir(path) and not os.path.islink(path)
            self.actions.append(Action(DELETE, path, commands=self.commands, tree=tree, follows=False))
            self._texts[path] = None

    def run(self, folder: str, *, opaque: bool) -> None:
        action = Action(RUN, folder, commands=self.commands)
        self.actions.append(action)
        if opaque:
            self.opaque.append(action)
