"""Two records that reach the same agent and say nearly the same."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from pathrule.cache.record import CachedRecord
from pathrule.operations.vetting.duplicates import NEAR, likeness, plain_text, words_of
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem
from pathrule.review.pairs import about_two, meet

# Each record is compared with the few that share most of its rarest words, and not with all.
_RAREST_WORDS = 16
_HOLDERS_A_WORD = 8
_CANDIDATES = 6


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    entries = sorted(inspection.about_this_repository, key=lambda entry: (entry.paths, entry.id))
    texts = tuple((entry.title, inspection.body(entry)) for entry in entries)
    for place, alike in _alike(texts).items():
        for earlier, how in alike:
            entry, other = entries[place], entries[earlier]
            if _could_be_one(entry, other):
                yield about_two("duplicate", (other, entry), f"They {how}, and their scopes overlap.")
                break


@lru_cache(maxsize=1)  # The page asks again on every visit.
def _alike(texts: tuple[tuple[str, str], ...]) -> dict[int, list[tuple[int, str]]]:
    """For the place of each title and body that is like earlier ones: their places, and how they are."""
    found = defaultdict(list)
    bodies = [plain_text(body) for _, body in texts]
    words = [words_of(title, body) for title, body in texts]
    for place, candidates in enumerate(_candidates(words)):
        for earlier in candidates:
            if bodies[place] and bodies[place] == bodies[earlier]:
                found[place].append((earlier, "have the same text"))
            elif (share := likeness(words[place], words[earlier])) >= NEAR:
                # One title over different bodies is a conflict.
                differ = plain_text(texts[place][0]) != plain_text(texts[earlier][0])
                found[place] += [(earlier, f"share {share:.0%} of their words")] if differ else []
    return found


def _candidates(words: list[set[str]]) -> Iterator[list[int]]:
    """For each set, the places of some earlier ones, the likeliest first."""
    frequency = Counter(chain.from_iterable(words))
    rarest_first = sorted((count, word) for word, count in frequency.items() if count > 1)
    rank = {word: position for position, (_, word) in enumerate(rarest_first, 1)}
    holders = [deque[int](maxlen=_HOLDERS_A_WORD) for _ in range(len(rank) + 1)]
    for place, each in enumerate(words):
        rarest = [holders[at] for at in sorted(filter(None, map(rank.get, each)))[:_RAREST_WORDS]]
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
