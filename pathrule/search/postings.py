"""Writes the word index that `pathrule.search` reads."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from pathrule.search import topics
from pathrule.search.bm25 import EVERY_RECORD, FULL_IMPACT, NUMBER_FORMAT, read_postings
from pathrule.search.synonyms import joined_phrases, synonyms
from pathrule.search.terms import split_words, terms_of

if TYPE_CHECKING:
    from sqlite3 import Connection

    from pathrule.records.model import Record

# BM25F. Lengths are measured against fixed ones, not the store's average, so that one record's
# change rewrites no other's postings and a score means the same in every store.
_SATURATION = 1.0
_LENGTH_EFFECT = 0.6
_SYNONYM_WEIGHT = 0.5
_TITLE, _LABELS, _PATHS, _BODY = (3.0, 5), (2.0, 12), (1.0, 4), (1.0, 40)
"""A field's weight, and its usual number of terms."""
_LONGEST = 6
"""In usual lengths. Past this a field is discounted no further, or no word of a long page could be found."""

_Key = tuple[str, bool]
"""A term, and whether its records are stable."""


def create(db: Connection) -> None:
    db.execute(
        "CREATE TABLE postings (term TEXT, stable INT, impacts BLOB, numbers BLOB, UNIQUE (term, stable))"
    )
    db.execute("CREATE TABLE record_terms (number INTEGER PRIMARY KEY, stable INT, terms TEXT)")
    topics.create(db)


def update(db: Connection, added: Iterable[tuple[int, Record]], removed: Iterable[int]) -> None:
    """Index some records and forget others. Only the rows of their terms are rewritten."""
    leaving = _forget(db, removed)
    arriving = _remember(db, added)
    for key in sorted(leaving.keys() | arriving.keys()):
        _rewrite(db, key, leaving.get(key, []), arriving.pop(key, ()))


def records_with(db: Connection, facet: str, values: Sequence[str]) -> set[int]:
    """The numbers of the records whose `type`, `status`, `layer` or `tag` is one of the values."""
    terms = {_facet_term(facet, value) for value in values}
    postings = [posting for stable in (True, False) for posting in read_postings(db, terms, stable).values()]
    return set().union(*(posting.numbers for posting in postings))


@lru_cache
def _facet_term(facet: str, value: str) -> str:
    """Return the term for a facet's value. No word has a colon, so no query matches it."""
    return f":{facet}:{'-'.join(value.casefold().split())}".encode("utf-8", "replace").decode()


class _Terms(dict[str, list[str]]):
    """Remembers each word's terms: a store has far fewer different words than words."""

    def __missing__(self, word: str) -> list[str]:
        terms = self[word] = terms_of(word)
        return terms

    def of(self, text: str) -> list[str]:
        return [*chain.from_iterable(map(self.__getitem__, split_words(text))), *joined_phrases(text)]


def _forget(db: Connection, numbers: Iterable[int]) -> dict[_Key, list[int]]:
    leaving = defaultdict(list)
    for number in numbers:
        found = db.execute("SELECT stable, terms FROM record_terms WHERE number = ?", (number,)).fetchall()
        db.execute("DELETE FROM record_terms WHERE number = ?", (number,))
        for stable, terms in found:
            for term in terms.split():
                leaving[term, bool(stable)].append(number)
    return leaving


def _remember(db: Connection, records: Iterable[tuple[int, Record]]) -> dict[_Key, array[int]]:
    """The new entries of each term: a record's number, with its impact in the lowest byte."""
    known, known_topics = _Terms(), topics.Topics(db)
    arriving: dict[bool, dict[str, array[int]]] = {
        stable: defaultdict(lambda: array("Q")) for stable in (False, True)
    }
    for number, record in records:
        stable = record.status == "stable"
        fields = list(_fields(record, known))
        frequencies = _with_synonyms(_frequencies(fields))
        frequencies |= known_topics.of(fields)
        frequencies |= dict.fromkeys(_facets(record), 0.0)
        db.execute("INSERT INTO record_terms VALUES (?, ?, ?)", (number, stable, " ".join(frequencies)))
        entries, entry = arriving[stable], number << 8
        for term, frequency in frequencies.items():
            entries[term].append(entry + int(FULL_IMPACT * frequency / (frequency + _SATURATION)))
    return {(term, stable): new for stable, terms in arriving.items() for term, new in terms.items()}


def _facets(record: Record) -> list[str]:
    facets: list[tuple[str, str]] = [
        ("type", record.type),
        ("status", record.status),
        ("layer", record.layer),
    ]
    facets += [("tag", tag) for tag in record.tags]
    return [EVERY_RECORD, *(_facet_term(facet, value) for facet, value in facets)]


def _fields(record: Record, known: _Terms) -> Iterator[tuple[list[str], float]]:
    """The terms of each field, and what one of them counts there."""
    for text, (weight, usual) in (
        (record.body, _BODY),
        (record.title, _TITLE),
        (" ".join((record.description, *record.tags)).strip(), _LABELS),
        (" ".join(record.paths), _PATHS),
    ):
        if text:
            terms = known.of(text)
            length = min(max(len(terms) / usual, 0.5), _LONGEST)
            yield terms, weight / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length)


def _frequencies(fields: list[tuple[list[str], float]]) -> dict[str, float]:
    frequencies: dict[str, float] = {}
    so_far = frequencies.get
    for terms, each in fields:
        for term in terms:
            frequencies[term] = so_far(term, 0.0) + each
    return frequencies


def _with_synonyms(frequencies: dict[str, float]) -> dict[str, float]:
    alike = synonyms()
    for term, frequency in [(term, frequencies[term]) for term in frequencies.keys() & alike.keys()]:
        for other in alike[term]:
            frequencies[other] = max(frequencies.get(other, 0.0), frequency * _SYNONYM_WEIGHT)
    return frequencies


def _rewrite(db: Connection, key: _Key, leaving: list[int], arriving: Iterable[int]) -> None:
    row = db.execute("SELECT numbers, impacts FROM postings WHERE term = ? AND stable = ?", key).fetchone()
    old_numbers, old_impacts = row or (b"", b"")
    numbers, impacts = array(NUMBER_FORMAT, old_numbers), bytearray(old_impacts)
    for number in sorted(leaving, reverse=True):
        at = bisect_left(numbers, number)
        del numbers[at], impacts[at]
    entries = sorted(arriving)
    if entries and numbers and entries[0] >> 8 < numbers[-1]:
        entries = sorted(entries + [n << 8 | impact for n, impact in zip(numbers, impacts, strict=True)])
        del numbers[:], impacts[:]
    numbers.extend([entry >> 8 for entry in entries])
    impacts.extend([entry & 255 for entry in entries])
    if numbers:
        db.execute("REPLACE INTO postings VALUES (?, ?, ?, ?)", (*key, impacts, numbers.tobytes()))
    else:
        db.execute("DELETE FROM postings WHERE term = ? AND stable = ?", key)
