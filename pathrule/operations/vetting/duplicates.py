"""Refuses a record that is there already, and points out one that nearly is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from pathrule.base.errors import FieldError
from pathrule.base.globs import fold
from pathrule.base.stamps import stat_fingerprint
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.records.model import Record
from pathrule.records.names import id_key
from pathrule.records.reader import load_record
from pathrule.records.scopes import overlap, patterns_of
from pathrule.search.bm25 import EVERY_RECORD, read_postings
from pathrule.search.terms import split_words, terms_of
from pathrule.workspace import Workspace

NEAR = 0.6
"""The share of their words that two records must have in common."""

Word = TypeVar("Word")

_MOST_HINTS = 3
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")
_SIGNS_TO_SPACES = "".join(each if _WORD.match(each) else " " for each in map(chr, range(128)))
_MOST_TERMS = 100
_MOST_FILES_READ = 100
_SHARE_OF_TERMS = 0.4
"""Well below NEAR, since the word index leaves out words such as "the"."""


def compare_with_others(workspace: Workspace, old: Record | None, new: Record) -> list[str]:
    """Hints about records that say nearly the same.

    Raises UserError for a duplicate, unless the record was one before this change.
    """
    if new.status == "deprecated" or (old and _essence(old) == _essence(new)):
        return []
    words, near = words_of(new.title, new.body), []
    for entry in _neighbours(workspace, new):
        if (part := _same_part(new, entry)) and not (old and _same_part(old, entry)):
            raise FieldError(
                part,
                f"{entry.type} {entry.id} (version {entry.version}) has the same {part} in an "
                "overlapping scope; update or supersede that one",
            )
        near.append((likeness(words, words_of(entry.title, entry.body)), entry.id))
    return [
        f"{other} says nearly the same; if it is the same point, keep only one"
        for share, other in sorted(near, reverse=True)[:_MOST_HINTS]
        if share >= NEAR
    ]


def plain_text(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def words_of(title: str, body: str) -> set[str]:
    text = f"{title} {body}".casefold()
    return set(text.translate(_SIGNS_TO_SPACES).split() if text.isascii() else _WORD.findall(text))


def likeness(words: set[Word], others: Collection[Word]) -> float:
    """The share of all their words that both have."""
    shared = len(words.intersection(others))
    return shared / (len(words) + len(others) - shared or 1)


def _neighbours(workspace: Workspace, record: Record) -> Iterator[CachedRecord | Record]:
    """The other current records that may be shown along with this one, and may resemble it."""
    skipped = set(map(id_key, (record.id, *record.supersedes)))
    for entry in _candidates(workspace, record):
        is_current = entry.status != "deprecated" and entry.layer in workspace.layers
        if is_current and id_key(entry.id) not in skipped and _meet(record.paths, entry.paths):
            yield entry


def _candidates(workspace: Workspace, record: Record) -> Sequence[CachedRecord | Record]:
    """The records that may resemble this one. Where the cache lags, new and changed ones come from files."""
    if cache := workspace.lagging_cache():
        found = _look_up(cache, record)
        changed = {each.file for each in found if stat_fingerprint(each.file) != each.stamp}
        if not changed and cache.is_current():
            return found
        known = cache.part("files")
        files = workspace.files(lambda path, _: path not in known or path in changed)
        if len(files) <= _MOST_FILES_READ:
            unchanged = (each for each in found if each.file not in changed)
            return [*unchanged, *(loaded for loaded, _ in map(load_record, files) if loaded)]
    return _look_up(workspace.cache(), record)


def _look_up(cache: Cache, record: Record) -> list[CachedRecord]:
    """The records with the same title, or with many of the terms of its title or body.

    Thousands may share a few words of a title. Only those are read that have enough of the body to be near.
    """
    title, body = _Terms(cache, record.title), _Terms(cache, record.body)
    enough = body.word_count - (1 - NEAR) * len(words_of(record.title, record.body))
    numbers = {number for number in title.resembling() if body.held[number] >= enough}
    return cache.by_number(sorted(numbers.union(body.resembling(), _titled(cache, record.title))))


class _Terms:
    """A sample of a text's terms, and how many of them each record holds, found without reading any."""

    def __init__(self, cache: Cache, text: str) -> None:
        by_word = [terms for word in set(split_words(text.casefold())) if (terms := terms_of(word))]
        terms = sorted(set(chain.from_iterable(by_word)))
        self._sample = terms[:: len(terms) // _MOST_TERMS + 1] or [EVERY_RECORD]
        self.word_count = len({terms[-1] for terms in by_word}.intersection(self._sample))
        """How many of the terms stand for a whole word, and not for part of an identifier."""
        self.held: Counter[int] = Counter()
        for stable in (True, False) if text else ():
            for posting in read_postings(cache.db, self._sample, stable).values():
                self.held.update(posting.numbers)

    def resembling(self) -> list[int]:
        least = _SHARE_OF_TERMS * len(self._sample)
        return [number for number, count in self.held.items() if count >= least]


def _titled(cache: Cache, title: str) -> list[int]:
    """The numbers of the records with this title. The cache has titles folded, and sorted."""
    plain = plain_text(fold(title, True))
    start = plain.partition(" ")[0]
    rows = cache.rows(
        "SELECT number, title FROM records WHERE title BETWEEN ? AND ?", (start, f"{start}\U0010ffff")
    )
    return [number for number, other in rows if plain_text(other) == plain]


@lru_cache(maxsize=4096)
def _meet(paths: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether two scopes overlap. A record without a path may be shown anywhere."""
    return not paths or not others or overlap(patterns_of(paths), patterns_of(others))


def _same_part(record: Record, entry: CachedRecord | Record) -> str:
    """`title` or `body` if that makes the record a duplicate of the entry, and otherwise ""."""
    if record.status == "deprecated" or not _meet(record.paths, entry.paths):
        return ""
    if plain_text(record.title) == plain_text(entry.title):
        return "title"
    return "body" if (body := plain_text(record.body)) and body == plain_text(entry.body) else ""


def _essence(record: Record) -> tuple[object, ...]:
    return record.title, record.body, record.paths, record.status == "deprecated"
