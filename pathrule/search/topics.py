"""Puts the word list topics.txt into the index, and finds the topics that a record is about.

A cue is a term that points to a topic, or two terms side by side.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from pathrule.search.bm25 import TOPIC
from pathrule.search.terms import terms_of

if TYPE_CHECKING:
    from sqlite3 import Connection

_INSTANCE_WEIGHT = 0.4
"""What a product or a symptom says about a record's topic, beside the topic's own name."""
_CUES_FROM_TERM = "SELECT cue, topic, weight FROM cues WHERE cue >= ?1 AND cue < ?1 || '!'"
"""`!` is the character after the space."""


def create(db: Connection) -> None:
    """Copy the word list into the cache, so that neither a prompt nor an update has to read the file."""
    db.execute(
        "CREATE TABLE cues (cue TEXT, topic TEXT, weight REAL, PRIMARY KEY (cue, topic)) WITHOUT ROWID"
    )
    db.executemany("INSERT OR IGNORE INTO cues VALUES (?, ?, ?)", _rows())


def listed_topics() -> Iterator[tuple[list[str], list[str]]]:
    """Each topic's names, and its other words."""
    text = Path(__file__).with_name("topics.txt").read_text("utf-8")
    for line in text.replace("\n ", " ").splitlines():
        if line and not line.startswith("#"):
            names, others = line.split(":")
            yield names.split(), others.split()


@cache
def _rows() -> list[tuple[str, str, float]]:
    return [
        (cue, TOPIC + names[0], weight)
        for names, others in listed_topics()
        for words, weight in ((names, 1.0), (others, _INSTANCE_WEIGHT))
        for word in words
        for cue in _cues(word)
    ]


def _cues(word: str) -> list[str]:
    *parts, whole = terms_of(word)
    return [whole, " ".join(parts)] if len(parts) == 2 else [whole]


class Topics:
    """The list as the cache holds it. A term is looked up when a record first has it."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._looked_up: set[str] = set()
        self._of_cue: dict[Sequence[str], list[tuple[str, float]]] = defaultdict(list)

    def _look_up(self, terms: list[str]) -> None:
        """Read the cues that are, or begin with, one of these terms."""
        for term in set(terms) - self._looked_up:
            self._looked_up.add(term)
            for cue, topic, weight in self._db.execute(_CUES_FROM_TERM, (term,)):
                self._of_cue[tuple(cue.split()) if " " in cue else cue].append((topic, weight))

    def of(self, fields: Iterable[tuple[list[str], float]]) -> dict[str, float]:
        """Each topic's frequency, from the terms of each field and what one of them counts there."""
        frequencies: dict[str, float] = defaultdict(float)
        for terms, each in fields:
            self._look_up(terms)
            for cue in filter(self._of_cue.__contains__, chain(terms, pairwise(terms))):
                for topic, weight in self._of_cue[cue]:
                    frequencies[topic] += weight * each
        return frequencies
