"""Ranks records for a prompt."""

from __future__ import annotations

from pathrule.runtime.ranking.bm25 import read_postings, terms_in
from pathrule.runtime.ranking.confidence import MOST_SHOWN, OUTRANKED, judge
from pathrule.runtime.ranking.hits import LIKELY, SURE, WEAK, Hit
from pathrule.runtime.ranking.passages import passages_of
from pathrule.runtime.ranking.query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from sqlite3 import Connection

    from pathrule.runtime.ranking.bm25 import Posting

__all__ = ["LIKELY", "MOST_HITS", "SURE", "WEAK", "Hit", "rank_prompt"]

MOST_HITS = 12
NEARBY_FACTOR = 1.25

# The work for one prompt, which its passages share. The rarest terms choose the candidates, and the
# others are only looked up for those.
_CANDIDATES, _FEWEST_CANDIDATES = 24, 5
_ENTRIES_SCANNED = 12_000
_FURTHER_PIECES = 0.4
"""What the terms of one word count after its best, since they are not separate evidence."""
_OTHER_PASSAGES = 0.6
"""The share of the best passage's score that another passage needs for a body."""


def rank_prompt(
    db: Connection, prompt: str, nearby: Collection[int] = (), weights: Mapping[int, float] | None = None
) -> list[Hit]:
    """The few stable records that a prompt may be about, best first.

    `nearby` are the records of paths touched lately. `weights` multiply the scores of some records.
    """
    typed, pasted = passages_of(prompt)
    factors = dict(weights or {})
    for number in nearby:
        factors[number] = factors.get(number, 1.0) * NEARBY_FACTOR
    hits: list[Hit] = []
    for at, words in enumerate(typed + pasted):
        query = Query(words)
        found = _best(db, query, factors, len(typed) + len(pasted))
        judge(found, query.subjects, at >= len(typed), lambda number: terms_in(db, number))
        hits += found
    return _merged(hits)


def _best(db: Connection, query: Query, factors: dict[int, float], passages: int) -> list[Hit]:
    postings = read_postings(db, query.weights)
    subjects = sorted(filter(query.is_subject, postings), key=lambda term: -postings[term].rarity)
    scores: dict[int, float] = {}
    entries = _ENTRIES_SCANNED // passages
    for term in subjects:
        entries -= len(postings[term].impacts)
        if scores and entries < 0:
            break
        postings[term].add_to(scores, query.weights[term])
    for number in factors.keys() & scores.keys():
        scores[number] *= factors[number]
    candidates = sorted(scores, key=scores.__getitem__, reverse=True)
    del candidates[max(_CANDIDATES // passages, _FEWEST_CANDIDATES) :]
    hits = [_hit(number, query, postings, factors.get(number, 1.0)) for number in candidates]
    return sorted(hits, key=lambda hit: -hit.score)[:MOST_HITS]


def _hit(number: int, query: Query, postings: dict[str, Posting], factor: float) -> Hit:
    by_word: dict[str, float] = {}
    for term, posting in postings.items():
        if score := posting.of(number) * query.weights[term]:
            earlier = by_word.get(query.typed[term], 0.0)
            by_word[query.typed[term]] = max(score, earlier) + _FURTHER_PIECES * min(score, earlier)
    words = sorted(by_word, key=by_word.__getitem__, reverse=True)
    return Hit(number, factor * sum(by_word.values()), words)


def _merged(hits: list[Hit]) -> list[Hit]:
    """Each record once, as its best passage saw it. A long prompt gets no more than a short one."""
    best: dict[int, Hit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.confidence, -hit.score)):
        best.setdefault(hit.number, hit)
    merged = list(best.values())[:MOST_HITS]
    for place, hit in enumerate(merged):
        if hit.confidence != WEAK and place >= MOST_SHOWN:
            hit.confidence, hit.doubt = WEAK, OUTRANKED
        elif hit.confidence == SURE and hit.score < _OTHER_PASSAGES * merged[0].score:
            hit.confidence, hit.doubt = LIKELY, OUTRANKED
    return merged
