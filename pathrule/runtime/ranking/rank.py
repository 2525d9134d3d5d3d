"""Ranks records for a prompt or a search."""

from __future__ import annotations

from pathrule.runtime.ranking.bm25 import read_postings
from pathrule.runtime.ranking.stems import stem
from pathrule.runtime.ranking.terms import forms_of, split_words
from pathrule.runtime.ranking.vocabulary import EVERYDAY_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from sqlite3 import Connection

WEAK, LIKELY, SURE = range(3)
"""A near miss; worth its title; worth its whole body."""


class Hit:
    __slots__ = ("confidence", "number", "score", "words")

    def __init__(self, number: int, score: float, confidence: int, words: list[str]) -> None:
        self.number = number
        self.score = score
        self.confidence = confidence
        self.words = words

    def why(self) -> str:
        return "matches " + ", ".join(self.words)


def rank_prompt(
    db: Connection, prompt: str, nearby: Collection[int] = (), weights: Mapping[int, float] | None = None
) -> list[Hit]:
    """The few stable records that a prompt may be about, best first."""
    if prompt.lstrip().startswith("<task-notification>"):
        return []
    words = split_words(prompt if len(prompt) < 1000 else f"{prompt[:500]} {prompt[-500:]}")
    typed = {stem(form): word for word in words for form in forms_of(word) if form not in EVERYDAY_WORDS}
    postings = read_postings(db, typed, stable_only=True)
    scores: dict[int, float] = {}
    for posting in postings.values():
        posting.add_to(scores, 1.0)
    for number in scores:
        scores[number] *= (1.2 if number in nearby else 1.0) * (weights or {}).get(number, 1.0)
    hits: list[Hit] = []
    for number in sorted(scores, key=scores.__getitem__, reverse=True)[:8]:
        score = scores[number]
        share = score / hits[0].score if hits else 1.0
        level = SURE if score > 1.2 and share > 0.8 else LIKELY if score > 0.6 and share > 0.6 else WEAK
        matched = [typed[term] for term, posting in postings.items() if number in posting.numbers]
        hits.append(Hit(number, score, level, list(dict.fromkeys(matched))))
    return hits
