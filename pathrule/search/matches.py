"""Ranks records for a search, which wants every match and no silence."""

from __future__ import annotations

from pathrule.search.bm25 import read_postings, terms_starting
from pathrule.search.query import MOST_TERMS, Query
from pathrule.search.terms import split_words, terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from sqlite3 import Connection

MOST_QUERY_WORDS = 64
_COMPLETIONS = 8
_COMPLETION_WEIGHT = 0.5
_SHORTEST_BEGINNING = 3
"""In bytes, so that one Chinese character is enough."""


class Matches:
    """Each matching record's score, by its number, and the terms that were looked for."""

    __slots__ = ("scores", "terms")

    def __init__(self, scores: dict[int, float], terms: set[str]) -> None:
        self.scores = scores
        self.terms = terms


def rank_query(db: Connection, query: str, weights: Mapping[int, float] | None = None) -> Matches:
    """Score every record, of any status, that has a word of the query.

    A word that no record has may be the start of a longer one.
    """
    words = split_words(query)[:MOST_QUERY_WORDS]
    wanted = Query(words).weights
    for term in {term for word in words for term in terms_of(word)} & wanted.keys():
        longer = terms_starting(db, term, _COMPLETIONS)
        if term not in longer and len(wanted) < MOST_TERMS and len(term.encode()) >= _SHORTEST_BEGINNING:
            wanted = dict.fromkeys(longer, wanted[term] * _COMPLETION_WEIGHT) | wanted
    scores: dict[int, float] = {}
    for stable in (True, False):
        for term, posting in read_postings(db, wanted, stable).items():
            posting.add_to(scores, wanted[term])
    for number, factor in (weights or {}).items():
        if number in scores:
            scores[number] *= factor
    return Matches(scores, set(wanted))
