"""What a tool call would do, as actions, and the texts that they carry, which are worked out on demand."""

from __future__ import annotations

from pathrule.base.text import MAX_TEXT_BYTES, UNKNOWN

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
CALL = "call"
"""A tool is called. A plan has no such action, but a check may be triggered by it."""
COMMIT, PR_TITLE, PR_BODY, COMMENT = MESSAGES = ("commit", "pr_title", "pr_body", "comment")
"""The places in which a message is written. Each is a trigger, too."""
WRITES = (CREATE, MODIFY, DELETE)
OPERATION_SYNONYMS = {CREATE: "add new", MODIFY: "edit update change", DELETE: "remove"}
"""The other words that people write for each operation."""
NOWHERE = "/dev/null"
HIDDEN = "hidden"
"""The line's exit status does not tell how the command went, as after `| tail` or `|| true`."""
UNAWAITED = "unawaited"
"""The line may end before the command does."""

_PART_COST = 500
"""Each part counts as this many characters, so that even empty ones are limited."""


def unknown_text() -> str:
    return UNKNOWN


class Action:
    """One operation on one path.

    path      Absolute. For RUN, the folder that the command runs in, or "" if that is unknown.
    text      For CREATE and MODIFY, the file's whole text afterwards. For RUN, that of the file which a
              flag has it read, as with `git commit -F`.
    commands  The command that does it, then the wrappers around it, inside out. Empty for a file tool.
    variables  The `NAME=value` words that the line gives that command: before it, by `env` or by `export`.
    origin    The path that the content is copied or moved from, as that path is on disk now.
    moved     The origin goes away, so what it already held is no gain.
    tree      The path is a folder, and the operation applies to each file below it (below the
              origin, for a copy or move). Checks list a tree only where a rule could apply.
    goes_to   For READ, where the content goes instead of being shown: a file's path, or NOWHERE. Empty if
              it may be shown. Working it out may start git.
    awaits    The spans of the plan's actions that stand before this one with `&&`.
    status_goes  For RUN: HIDDEN, UNAWAITED, or "" if the line fails when the command does.
    follows   A symbolic link at the path is followed. False where the link itself is acted on.
    """

    __slots__ = (
        "awaits",
        "commands",
        "follows",
        "goes_to",
        "moved",
        "operation",
        "origin",
        "path",
        "status_goes",
        "text",
        "tree",
        "variables",
    )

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
        self.variables: tuple[str, ...] = ()
        self.origin = origin
        self.moved = moved
        self.tree = tree
        self.follows = follows
        self.goes_to: Text = str
        self.awaits: tuple[tuple[int, int], ...] = ()
        self.status_goes = ""

    def __repr__(self) -> str:
        return f"Action({self.operation!r}, {self.path!r})"


class _Remembered:
    """The latest results of lazy texts. The oldest go, so that a wide `sed -i` needs little memory."""

    MOST_BYTES = 16 * 2**20

    def __init__(self) -> None:
        self._slots: list[tuple[list[str], int]] = []
        self._size = 0

    def put(self, slot: list[str], text: str) -> None:
        cost = text.__sizeof__() + _PART_COST
        while self._slots and self._size + cost > self.MOST_BYTES:
            oldest, size = self._slots.pop(0)
            oldest.clear()
            self._size -= size
        slot.append(text)
        self._slots.append((slot, cost))
        self._size += cost


_remembered = _Remembered()


def lazy_text(work: Text) -> Text:
    """Return a text that is worked out when needed, and is UNKNOWN if it grows too long or too deep."""
    slot: list[str] = []

    def text() -> str:
        for known in slot:
            return known
        try:
            result = work()
        except RecursionError:
            result = UNKNOWN
        result = result if len(result) <= MAX_TEXT_BYTES else UNKNOWN
        _remembered.put(slot, result)
        return result

    return text


class Joined:
    """Several texts as one, so that a file appended to a thousand times is not copied a thousand times."""

    def __init__(self, parts: list[Text]) -> None:
        self._parts = parts

    def __call__(self) -> str:
        pieces, size = [], 0
        waiting = self._parts[::-1]
        while waiting:
            part = waiting.pop()
            if isinstance(part, Joined):
                waiting += reversed(part._parts)
            else:
                pieces.append(part())
                size += len(pieces[-1])
            size += _PART_COST
            if size > MAX_TEXT_BYTES:
                return UNKNOWN
        return "".join(pieces)
