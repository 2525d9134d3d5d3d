"""Texts that are worked out only if a check asks for them, and never past a limit."""

from __future__ import annotations

from pathrule.base.text import MAX_TEXT_BYTES, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Text

_PART_COST = 500
"""Each part counts as this many characters, so that even empty ones are limited."""


def derived(work: Text) -> Text:
    """A text that is worked out at most once, and is UNKNOWN if it grows too long or too deep."""
    done: list[str] = []

    def text() -> str:
        if not done:
            try:
                result = work()
            except RecursionError:
                result = UNKNOWN
            done.append(result if len(result) <= MAX_TEXT_BYTES else UNKNOWN)
        return done[0]

    return text


class Joined:
    """Texts one after another. A file appended to a thousand times keeps no thousand copies of itself."""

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
