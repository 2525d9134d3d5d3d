"""Writes the word index that `pathrule.runtime.ranking` reads."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from pathrule.index.synonyms import synonyms
from pathrule.runtime.ranking.bm25 import EVERY_RECORD, FULL_IMPACT, NUMBER_FORMAT
from pathrule.runtime.ranking.terms import split_words, terms_of

if TYPE_CHECKING:
    from sqlite3 import Connection

    from pathrule.records.model import Record

MAX_INDEXED_CHARACTERS = 200_000

# BM25F. Lengths are measured against fixed ones, not the store's average, so that one record's
# change rewrites no other's postings and a score means the same in every store.
_SATURATION = 1.0
_LENGTH_EFFECT = 0.6
_SYNONYM = 0.5
_TITLE, _LABELS, _PATHS, _BODY = (3.0, 5), (2.0, 12), (1.0, 4), (1.0, 40)
"""A field's weight, and its usual number of terms."""

_Key = tuple[str, bool]
"""A term, and whether its records are stable."""


def create(db: Connection) -> None:
    db.execute(
        "CREATE TABLE postings (term TEXT, stable INT, impacts BLOB, numbers BLOB, UNIQUE (term, stable))"
    )
    db.execute("CREATE TABLE record_terms (number INTEGER PRIMARY KEY, stable INT, terms TEXT)")


def update(db: Connection, added: Iterable[tuple[int, Record]], removed: Iterable[int]) -> None:
    """Index some records and forget others. Only the rows of their terms are rewritten."""
    leaving = _forget(db, removed)
    arriving = _remember(db, added)
    for key in sorted(leaving.keys() | arriving.keys()):
        _rewrite(db, key, leaving.get(key, []), arriving.get(key, ()))


class _Terms(dict[str, list[str]]):
    """Remembers each word's terms: a store has far fewer different words than words."""

    def __missing__(self, word: str) -> list[str]:
        terms = self[word] = terms_of(word)
        return terms

    def of(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, split_words(text[:MAX_INDEXED_CHARACTERS]))))


def _forget(db: Connection, numbers: Iterable[int]) -> dict[_Key, list[int]]:
    leaving = defaultdict(list)
    for number in numbers:
        found = db.execute("SELECT stable, terms FROM record_terms WHERE number = ?", (number,)).fetchall()
        db.execute("DELETE FROM record_terms WHERE number = ?", (number,))
        for stable, terms in found:
            for term in (EVERY_RECORD, *terms.split()):
                leaving[term, bool(stable)].append(number)
    return leaving


def _remember(db: Connection, records: Iterable[tuple[int, Record]]) -> dict[_Key, array[int]]:
    """The new entries of each term, as a record's number and its impact in one integer."""
    known = _Terms()
    arriving: dict[bool, dict[str, array[int]]] = {
        stable: defaultdict(lambda: array("Q")) for stable in (False, True)
    }
    for number, record in records:
        stable = record.status == "stable"
        frequencies = _frequencies(_fields(record, known))
        db.execute(
            "INSERT INTO record_terms VALUES (?, ?, ?)",
            (number, stable, " ".join(frequencies)),
        )
        frequencies[EVERY_RECORD] = 1.0
        entries, entry = arriving[stable], number << 8
        for term, frequency in frequencies.items():
            entries[term].append(entry + int(FULL_IMPACT * frequency / (frequency + _SATURATION)))
    return {(term, stable): new for stable, terms in arriving.items() for term, new in terms.items()}


def _fields(record: Record, known: _Terms) -> Iterator[tuple[list[str], float, int]]:
    yield known.of(record.body), *_BODY
    yield known.of(record.title), *_TITLE
    yield known.of(" ".join((record.description, *record.tags))), *_LABELS
    yield known.of(" ".join(record.paths)), *_PATHS


def _frequencies(fields: Iterable[tuple[list[str], float, int]]) -> dict[str, float]:
    frequencies: dict[str, float] = {}
    for terms, weight, usual in fields:
        each = weight / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * max(len(terms), usual / 2) / usual)
        for term, count in Counter(terms).items():
            frequencies[term] = frequencies.get(term, 0.0) + count * each
    alike = synonyms()
    for term, frequency in [(term, frequencies[term]) for term in frequencies.keys() & alike.keys()]:
        for other in alike[term]:
            frequencies[other] = max(frequencies.get(other, 0.0), frequency * _SYNONYM)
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
