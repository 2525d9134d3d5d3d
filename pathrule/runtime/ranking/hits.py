"""A record that a prompt may be about, and how sure that is."""

from __future__ import annotations

WEAK, LIKELY, SURE = range(3)
"""A near miss; worth its title; worth its whole body."""

_WORDS_NAMED = 5


class Hit:
    """`words` are the user's own that matched, the most telling first.

    `doubt` says what kept the confidence from being higher.
    """

    __slots__ = ("confidence", "doubt", "number", "score", "words")

    def __init__(self, number: int, score: float, words: list[str]) -> None:
        self.number = number
        self.score = score
        self.words = words
        self.confidence = WEAK
        self.doubt = ""

    def why(self) -> str:
        named = ", ".join(f'"{word[:40]}"' for word in self.words[:_WORDS_NAMED])
        reason = f"matches {named}" if named else "is close in meaning"
        return f"{reason}, but {self.doubt}" if self.doubt else reason
