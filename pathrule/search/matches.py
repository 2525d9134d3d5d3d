"""Ranks records for a search, which wants every match and no silence, and picks a snippet of each."""

from __future__ import annotations

from pathrule.search.bm25 import read_postings, terms_starting
from pathrule.search.query import MOST_TERMS, Query
from pathrule.search.synonyms import synonyms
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


LENGTH = 200
_LEAD = 40
_PLACES_A_WORD = 10
_MOST_WORDS = 20


def snippet(text: str, terms: set[str]) -> str:
    """Return the stretch of text with the most terms: one line of LENGTH characters, besides ellipses."""
    text = " ".join(text.split())
    if len(text) <= LENGTH:
        return text
    start = min(max(_densest(_places(text, terms)) - _LEAD, 0), len(text) - LENGTH)
    end = start + LENGTH
    if start and (space := text.find(" ", start - 1, start + _LEAD)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end + 1)) >= 0:
        end = space
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _places(text: str, terms: set[str]) -> list[tuple[int, str]]:
    """Where the terms stand, each with its term."""
    wanted = terms.union(*(synonyms().get(term, ()) for term in terms))
    spellings = {
        term if term in word and not term.isascii() else word: term
        for word in dict.fromkeys(split_words(text))
        for term in terms_of(word)
        if term in wanted
    }
    places = []
    for spelling, term in list(spellings.items())[:_MOST_WORDS]:
        at = -1
        for _ in range(_PLACES_A_WORD):
            if (at := text.find(spelling, at + 1)) < 0:
                break
            places.append((at, term))
    return sorted(places)


def _densest(places: list[tuple[int, str]]) -> int:
    def different_terms(start: int) -> int:
        return len({term for at, term in places if start <= at < start + LENGTH - 2 * _LEAD})

    return max((at for at, _ in places), key=different_terms, default=0)
