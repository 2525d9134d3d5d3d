"""Two records that reach the same agent and say nearly the same."""

from __future__ import annotations

import threading
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count

from pathrule.cache.record import CachedRecord
from pathrule.operations.vetting.duplicates import NEAR, likeness, plain_text, words_of
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem
from pathrule.review.pairs import about_two, meet

# Each record is compared with the few that share most of its rarest words, and not with all.
_RAREST_WORDS = 16
_HOLDERS_A_WORD = 8
_CANDIDATES = 6

Texts = tuple[tuple[str, str], ...]
"""The title and body of each record."""

_comparing = threading.Lock()
"""A second review waits for the first one's result."""


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    entries = sorted(inspection.about_this_repository, key=lambda entry: (entry.paths, entry.id))
    texts = tuple((entry.title, inspection.body(entry)) for entry in entries)
    with _comparing:
        found = _alike(texts)
    for place, alike in found.items():
        for earlier, how in alike:
            entry, other = entries[place], entries[earlier]
            if _could_be_one(entry, other):
                yield about_two("duplicate", (other, entry), f"They {how}, and their scopes overlap.")
                break


@lru_cache(maxsize=1)  # The page asks again on every visit.
def _alike(texts: Texts) -> dict[int, list[tuple[int, str]]]:
    """For the place of each title and body that is like earlier ones: their places, and how they are."""
    found = defaultdict(list)
    bodies = [plain_text(body) for _, body in texts]
    words, unshared = _ranked_words(texts)
    for place, candidates in enumerate(_candidates(words, unshared)):
        own = set(words[place])
        for earlier in candidates:
            if bodies[place] and bodies[place] == bodies[earlier]:
                found[place].append((earlier, "have the same text"))
            elif (share := likeness(own, words[earlier])) >= NEAR:
                # One title over different bodies is a conflict.
                differ = plain_text(texts[place][0]) != plain_text(texts[earlier][0])
                found[place] += [(earlier, f"share {share:.0%} of their words")] if differ else []
    return found


def _ranked_words(texts: Texts) -> tuple[list[list[int]], int]:
    """The words of each text as their ranks, rarest first; and how many words only one text has.

    Lists of numbers take a tenth of the memory that sets of words do, and are the quicker for it.
    """
    numbers = defaultdict[str, int](count().__next__)
    numbered = [list(map(numbers.__getitem__, words_of(title, body))) for title, body in texts]
    frequency = Counter(chain.from_iterable(numbered))
    rarest_first = sorted((frequency[number], word, number) for word, number in numbers.items())
    ranks = {number: rank for rank, (_, _, number) in enumerate(rarest_first)}
    return [sorted(map(ranks.__getitem__, each)) for each in numbered], bisect_left(rarest_first, (2,))


def _candidates(words: list[list[int]], unshared: int) -> Iterator[list[int]]:
    """For each text, the places of some earlier ones, the likeliest first."""
    holders = defaultdict[int, deque[int]](lambda: deque(maxlen=_HOLDERS_A_WORD))
    for place, ranks in enumerate(words):
        first = bisect_left(ranks, unshared)
        rarest = list(map(holders.__getitem__, ranks[first : first + _RAREST_WORDS]))
        shared = Counter(chain.from_iterable(rarest))
        yield sorted(shared, key=shared.__getitem__, reverse=True)[:_CANDIDATES]
        for latest in rarest:
            latest.appendleft(place)


def _could_be_one(one: CachedRecord, other: CachedRecord) -> bool:
    """Whether one record could stand for both.

    Rules that check different things are both needed, however alike they read.
    """
    check_the_same = (one.checks, one.paths) == (other.checks, other.paths)
    return (check_the_same or not (one.checks and other.checks)) and meet(one, other)
