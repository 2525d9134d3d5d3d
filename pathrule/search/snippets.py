"""Picks the part of a record's text that best shows why it matched."""

from __future__ import annotations

from pathrule.search.synonyms import synonyms
from pathrule.search.terms import split_words, terms_of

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
