"""A record that a prompt may be about, and how sure that is."""

from __future__ import annotations

WEAK, LIKELY, SURE = range(3)
"""A near miss; worth its title; worth its whole body."""

_WORDS_NAMED = 5


class Hit:
    """A record that matches a prompt, with its score and confidence.

    `words` are the user's own that matched, the most telling first. `word_score` is their part of the score.
    The rest is from topics, and `related` are the words that only share a topic with the record. `doubt` says
    what kept the confidence from being higher.
    """

    __slots__ = ("confidence", "doubt", "number", "related", "score", "word_score", "words")

    def __init__(self, number: int, score: float, words: list[str]) -> None:
        self.number = number
        self.score = score
        self.words = words
        self.word_score = score
        self.related: list[str] = []
        self.confidence = WEAK
        self.doubt = ""

    def why(self) -> str:
        evidence = (("matches", self.words), ("is on the topic of", self.related))
        reason = " and ".join(f"{verb} {_named(words)}" for verb, words in evidence if words)
        reason = reason or "is close in meaning"
        return f"{reason}, but {self.doubt}" if self.doubt else reason


def best_of_each(hits: list[Hit]) -> list[Hit]:
    """Each record once, as its surest hit has it, the surest first."""
    best: dict[int, Hit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.confidence, -hit.score)):
        best.setdefault(hit.number, hit)
    return list(best.values())


def _named(words: list[str]) -> str:
    return ", ".join(f'"{word[:40]}"' for word in words[:_WORDS_NAMED])
