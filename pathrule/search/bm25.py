"""Reads the postings that `pathrule.search.postings` writes, and scores records by BM25.

A term has a row for its stable records and one for the others, which prompts never read. A row holds
two parallel arrays: the numbers of its records in rising order, and one byte of impact for each, which
is BM25's saturated and length-normalised term frequency.
"""

from __future__ import annotations

from bisect import bisect_left
from math import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from sqlite3 import Connection
    from typing import Final

NUMBER_FORMAT: Final = "I"
FULL_IMPACT = 255
EVERY_RECORD = ":"
"""The term that all records have."""
TOPIC = ":topic:"
"""Begins the term of a topic, which a record has if it has any of the topic's words."""

_UNSEEN_RECORDS = 20
"""Added to the size of the store, or a word that two records of three share would count for nothing."""
_RECORDS_WITH = "SELECT total(length(impacts)) FROM postings WHERE term = {}"


class Posting:
    """The records that have one term. `rarity` is its IDF, scaled so that 1 is a term of one record."""

    __slots__ = ("impacts", "numbers", "rarity")

    def __init__(self, numbers: bytes, impacts: bytes, with_term: int, records: int) -> None:
        self.numbers = memoryview(numbers).cast(NUMBER_FORMAT)
        self.impacts = impacts
        size = records + _UNSEEN_RECORDS
        self.rarity = log(size / (with_term + 0.5)) / log(size / 1.5)

    def add_to(self, scores: dict[int, float], weight: float) -> None:
        """Add the term's score, times `weight`, to that of each record that has it."""
        scale, so_far = weight * self.rarity / FULL_IMPACT, scores.get
        for number, impact in zip(self.numbers, self.impacts, strict=True):
            scores[number] = so_far(number, 0.0) + scale * impact

    def of(self, number: int) -> float:
        """What the term adds to one record's score."""
        at = bisect_left(self.numbers, number)
        has_term = at < len(self.numbers) and self.numbers[at] == number
        return self.rarity * self.impacts[at] / FULL_IMPACT if has_term else 0.0


def read_postings(db: Connection, terms: Collection[str], stable: bool = True) -> dict[str, Posting]:
    """The postings of those terms that some record has: among the stable records, or among the others."""
    marks = ",".join("?" * len(terms))
    rows = db.execute(
        f"SELECT term, numbers, impacts, ({_RECORDS_WITH.format('p.term')}), ({_RECORDS_WITH.format('?')})"
        f" FROM postings AS p WHERE stable = ? AND term IN ({marks})",
        (EVERY_RECORD, stable, *terms),
    )
    return {term: Posting(*columns) for term, *columns in rows}


def topics_of(db: Connection, cues: Collection[str]) -> list[tuple[str, str]]:
    """Those of the cues that `pathrule.search.topics` lists, each with the term of a topic."""
    query = f"SELECT cue, topic FROM cues WHERE cue IN ({','.join('?' * len(cues))}) ORDER BY cue, topic"
    return db.execute(query, tuple(cues)).fetchall()


def terms_starting(db: Connection, beginning: str, most: int) -> list[str]:
    query = "SELECT DISTINCT term FROM postings WHERE term BETWEEN ? AND ? ORDER BY term LIMIT ?"
    return [term for (term,) in db.execute(query, (beginning, beginning + "\U0010ffff", most))]


def terms_in(db: Connection, number: int) -> int:
    """How many different terms a record has, besides its topics."""
    (terms,) = db.execute("SELECT terms FROM record_terms WHERE number = ?", (number,)).fetchone()
    return int(terms.count(" ") - terms.count(TOPIC)) + 1
