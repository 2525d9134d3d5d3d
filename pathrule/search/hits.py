"""A record that a prompt may be about, and whether it earns its body, its title or silence.

A title costs a line, so it needs little evidence. A body costs a paragraph and is taken as
instruction, so it needs much, and no close rivals. A score of about 0.75 is one word that only
this record has, in its title; about 0.5 is the same word in its body. A shared topic can earn
a title and settle who the rivals are, but only the words themselves earn a body.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.search.query import Query

WEAK, LIKELY, SURE = range(3)
"""A near miss; worth its title; worth its whole body."""

_WORDS_NAMED = 5

MOST_SHOWN = 10
OUTRANKED = "others match better"

_TITLE_SCORE = 0.35
_TITLE_SHARE = 0.45
"""Of the best score."""
_BODY_SCORE = 0.6
_BODY_SHARE = 0.8
_BODY_COVERAGE = 0.6
"""Of the prompt's subjects."""
_STRONG_SCORE = 1.2
"""Enough for a body without that coverage, and beside rivals."""
_MOST_RIVALS = 3
# The more words a record or a prompt has, the more they share by chance.
_USUAL_RECORD_TERMS, _USUAL_SUBJECTS = 60, 10

_FAINT = "only words that are common or mentioned in passing"
_PASTED = "only in pasted text"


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


def judge(hits: list[Hit], query: Query, pasted: bool, terms_in: Callable[[int], int]) -> None:
    """Set the confidence of one passage's hits, which are in order, best first."""
    for place, hit in enumerate(hits):
        hit.doubt = _against_title(hit, place, hits[0], pasted)
        if not hit.doubt:
            hit.doubt = _PASTED if pasted else _against_body(hit, hits, query.subjects, terms_in)
            hit.confidence = LIKELY if hit.doubt else SURE


def _against_title(hit: Hit, place: int, best: Hit, pasted: bool) -> str:
    if pasted and hit.score < _STRONG_SCORE:
        return _PASTED
    if hit.score < _TITLE_SCORE:
        return _FAINT
    if place >= MOST_SHOWN or hit.score < _TITLE_SHARE * best.score:
        return OUTRANKED
    return ""


def _against_body(hit: Hit, hits: list[Hit], subjects: set[str], terms_in: Callable[[int], int]) -> str:
    rivals = [other for other in hits if other.score >= _BODY_SHARE * hits[0].score]
    if hit not in rivals:
        return OUTRANKED
    if not hit.words:
        return "shares no word"
    chance = max(terms_in(hit.number) / _USUAL_RECORD_TERMS, 1) ** 0.3
    chance *= max(len(subjects) / _USUAL_SUBJECTS, 1) ** 0.5
    is_strong = hit.word_score >= _STRONG_SCORE * chance
    missing = sorted(subjects.difference(hit.words), key=lambda word: (-len(word), word))
    if not is_strong and len(missing) > (1 - _BODY_COVERAGE) * len(subjects):
        return "not " + " or ".join(f'"{word[:40]}"' for word in missing[:2])
    if hit.word_score < _BODY_SCORE * chance:
        return _FAINT
    if len(rivals) > (_MOST_RIVALS if is_strong else 1):
        return "others match as well"
    return ""
