"""Joins a ranking by words with one by meaning, by reciprocal rank, since their scores share no scale."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pathrule.search.hits import MOST_SHOWN, OUTRANKED
from pathrule.search.rank import LIKELY, MOST_HITS, SURE, WEAK, Hit

_DAMPING = 3
"""Far below the customary 60: both lists are short, and their first places are worth much more."""


def fuse(*rankings: Iterable[int]) -> dict[int, float]:
    """The joint score of each record number, best first."""
    scores: dict[int, float] = {}
    for ranking in rankings:
        for place, number in enumerate(ranking):
            scores[number] = scores.get(number, 0.0) + _DAMPING / (_DAMPING + place)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def fuse_hits(by_words: Sequence[Hit], by_meaning: Sequence[int]) -> list[Hit]:
    """Join a prompt's two rankings. Meaning takes no body away, and adds one only where the words agree."""
    known = {hit.number: hit for hit in by_words}
    agreed = by_words[0] if by_words and by_meaning and by_words[0].number == by_meaning[0] else None
    hits = []
    for number, score in fuse(known, by_meaning).items():
        was = known.get(number) or Hit(number, 0.0, [])
        hit = Hit(number, score, was.words)
        if was.confidence == SURE or (was is agreed and was.words and was.confidence == LIKELY):
            hit.confidence = SURE
        elif was.confidence == LIKELY or number in by_meaning:
            hit.confidence, hit.doubt = LIKELY, was.doubt if was.words else "shares no telling word"
        else:
            hit.doubt = was.doubt
        hits.append(hit)
    hits.sort(key=lambda hit: -hit.confidence)
    for hit in hits[MOST_SHOWN:]:
        hit.confidence, hit.doubt = WEAK, OUTRANKED
    return hits[:MOST_HITS]
