"""Ranks records for a prompt."""

from __future__ import annotations

from pathrule.search.bm25 import TOPIC, read_postings, terms_in, topics_of
from pathrule.search.hits import LIKELY, MOST_SHOWN, OUTRANKED, SURE, WEAK, Hit, best_of_each, judge
from pathrule.search.passages import passages_of
from pathrule.search.query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from sqlite3 import Connection

    from pathrule.search.bm25 import Posting

__all__ = ["LIKELY", "MOST_HITS", "SURE", "WEAK", "Hit", "rank_prompt"]

MOST_HITS = 14
NEARBY_FACTOR = 1.25

# The work for one prompt, which its passages share. The rarest terms choose the candidates, and the
# others are only looked up for those.
_CANDIDATES, _FEWEST_CANDIDATES = 24, 5
_ENTRIES_SCANNED = 12_000
_RARE_TOPIC = 0.4
"""The rarity at which a topic can bring a candidate."""
_FURTHER_PIECES = 0.4
"""What the terms of one word count after its best, since they are not separate evidence."""
_SUBJECTS_FOR_TOPICS = 2
"""A lone word is too often a figure of speech, as in "ship it" or "all green"."""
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
        is_pasted = at >= len(typed)
        if not is_pasted and len(query.subjects) >= _SUBJECTS_FOR_TOPICS:
            query.add_topics(topics_of(db, query.cues))
        found = _best(db, query, factors, len(typed) + len(pasted))
        judge(found, query, is_pasted, lambda number: terms_in(db, number))
        hits += found
    return _merged(hits)


def _best(db: Connection, query: Query, factors: dict[int, float], passages: int) -> list[Hit]:
    postings = read_postings(db, query.weights)
    topics = {term: postings.pop(term) for term in list(postings) if term.startswith(TOPIC)}
    telling = {term: posting for term, posting in postings.items() if query.is_subject(term)}
    telling |= {term: posting for term, posting in topics.items() if posting.rarity >= _RARE_TOPIC}
    hits = []
    for number in _candidates(query, telling, factors, passages):
        by_word = _credit({}, number, query, postings)
        with_topics = _credit(dict(by_word), number, query, topics)
        hits.append(_hit(number, by_word, with_topics, factors.get(number, 1.0)))
    return sorted(hits, key=lambda hit: -hit.score)[:MOST_HITS]


def _candidates(
    query: Query, postings: dict[str, Posting], factors: dict[int, float], passages: int
) -> list[int]:
    scores: dict[int, float] = {}
    entries = _ENTRIES_SCANNED // passages
    for term in sorted(postings, key=lambda term: -postings[term].rarity):
        entries -= len(postings[term].impacts)
        if scores and entries < 0:
            break
        postings[term].add_to(scores, query.weights[term])
    for number in factors.keys() & scores.keys():
        scores[number] *= factors[number]
    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    return best_first[: max(_CANDIDATES // passages, _FEWEST_CANDIDATES)]


def _credit(
    by_word: dict[str, float], number: int, query: Query, postings: dict[str, Posting]
) -> dict[str, float]:
    """Add what each term scores in a record to the user's word that it came from."""
    for term, posting in postings.items():
        if score := posting.of(number) * query.weights[term]:
            word = query.typed[term]
            if earlier := by_word.get(word):
                score = max(score, earlier) + _FURTHER_PIECES * min(score, earlier)
            by_word[word] = score
    return by_word


def _hit(number: int, by_word: dict[str, float], with_topics: dict[str, float], factor: float) -> Hit:
    words = sorted(by_word, key=by_word.__getitem__, reverse=True)
    hit = Hit(number, factor * sum(with_topics.values()), words)
    hit.word_score = factor * sum(by_word.values())
    hit.related = [word for word in with_topics if word not in by_word]
    return hit


def _merged(hits: list[Hit]) -> list[Hit]:
    """Each record once, as its best passage saw it. A long prompt gets no more than a short one."""
    merged = best_of_each(hits)[:MOST_HITS]
    for place, hit in enumerate(merged):
        if hit.confidence != WEAK and place >= MOST_SHOWN:
            hit.confidence, hit.doubt = WEAK, OUTRANKED
        elif hit.confidence == SURE and hit.score < _OTHER_PASSAGES * merged[0].score:
            hit.confidence, hit.doubt = LIKELY, OUTRANKED
    return merged
