"""Reads the postings that `pathrule.index.postings` writes, and scores records by BM25.

A term's row holds two parallel arrays: the numbers of its records in rising order, and one byte of
impact for each, which is BM25's saturated and length-normalised term frequency.
"""

from __future__ import annotations

from math import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from sqlite3 import Connection
    from typing import Final

NUMBER_FORMAT: Final = "I"
NUMBER_BYTES = 4
FULL_IMPACT = 255
EVERY_RECORD = ""
"""The term that all records have."""

_UNSEEN_RECORDS = 20
"""Added to the size of the store, or a word that two records of three share would count for nothing."""


class Posting:
    """The records that have one term. `rarity` is its IDF, scaled so that 1 is a term of one record."""

    __slots__ = ("impacts", "numbers", "rarity")

    def __init__(self, numbers: bytes, impacts: bytes, records: int) -> None:
        self.numbers = memoryview(numbers).cast(NUMBER_FORMAT)
        self.impacts = impacts
        size = records + _UNSEEN_RECORDS
        self.rarity = log(size / (len(impacts) + 0.5)) / log(size / 1.5)

    def add_to(self, scores: dict[int, float], weight: float) -> None:
        scale, so_far = weight * self.rarity / FULL_IMPACT, scores.get
        for number, impact in zip(self.numbers, self.impacts, strict=True):
            scores[number] = so_far(number, 0.0) + scale * impact


def read_postings(db: Connection, terms: Collection[str], stable_only: bool) -> dict[str, Posting]:
    """The postings of those terms that some record has."""
    status = "stable >= ?"
    (records,) = db.execute(
        f"SELECT total(length(impacts)) FROM postings WHERE term = ? AND {status}",
        (EVERY_RECORD, stable_only),
    ).fetchone()
    found: dict[str, tuple[bytes, bytes]] = {}
    for term, numbers, impacts in db.execute(
        f"SELECT term, numbers, impacts FROM postings WHERE {status} AND term IN ({marks(terms)})",
        (stable_only, *terms),
    ):
        earlier = found.get(term, (b"", b""))
        found[term] = earlier[0] + numbers, earlier[1] + impacts
    return {term: Posting(*found[term], records) for term in terms if term in found}


def marks(values: Collection[object]) -> str:
    return ",".join("?" * len(values))
