"""What a tool call would do, in the one form that checks and delivery understand."""

from __future__ import annotations

from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Text = Callable[[], str]
    """A file's text, worked out only if a check asks for it."""

    Command = tuple[str, ...]
    """A program and its arguments, after expansion."""

LOOK = "look"
"""The path is named, listed or stat-ed. That brings its records, and breaks no check."""
READ = "read"
CREATE = "create"
MODIFY = "modify"
DELETE = "delete"
RUN = "run"
WRITES = (CREATE, MODIFY, DELETE)


def unknown_text() -> str:
    return UNKNOWN


class Action:
    """One operation on one path.

    path      Absolute. For RUN, the folder that the command runs in, or "" if that is unknown.
    text      For CREATE and MODIFY, the file's whole text afterwards.
    commands  The command that does it, then the wrappers around it, inside out. Empty for a file tool.
    origin    The path that the content is copied or moved from, as that path is on disk now.
    moved     The origin goes away, so what it already held is no gain.
    tree      The path is a folder, and the operation applies to each file below it (below the
              origin, for a copy or move). Checks list a tree only where a rule could apply.
    follows   A symbolic link at the path is followed. False where the link itself is acted on.
    """

    __slots__ = ("commands", "follows", "moved", "operation", "origin", "path", "text", "tree")

    def __init__(
        self,
        operation: str,
        path: str,
        *,
        text: Text = unknown_text,
        commands: tuple[Command, ...] = (),
        origin: str = "",
        moved: bool = False,
        tree: bool = False,
        follows: bool = True,
    ) -> None:
        self.operation = operation
        self.path = path
        self.text = text
        self.commands = commands
        self.origin = origin
        self.moved = moved
        self.tree = tree
        self.follows = follows

    def __repr__(self) -> str:
        return f"Action({self.operation!r}, {self.path!r})"
