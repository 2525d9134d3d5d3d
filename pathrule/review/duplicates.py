"""Two records that reach the same agent and say nearly the same."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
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
    texts = [plain_text(inspection.body(entry)) for entry in entries]
    words = [words_of(entry.title, text) for entry, text in zip(entries, texts, strict=True)]
    for place, candidates in enumerate(_candidates(words)):
        for earlier in candidates:
            entry, other, share = entries[place], entries[earlier], likeness(words[place], words[earlier])
            is_same = bool(texts[place]) and texts[place] == texts[earlier]
            # One title over different bodies is a conflict.
            is_near = share >= NEAR and plain_text(entry.title) != plain_text(other.title)
            if (is_same or is_near) and _could_be_one(entry, other):
                how = "have the same text" if is_same else f"share {share:.0%} of their words"
                yield about_two("duplicate", (other, entry), f"They {how}, and their scopes overlap.")
                break


def _candidates(words: list[set[str]]) -> Iterator[list[int]]:
    """For each set, the places of some earlier ones, the likeliest first."""
    frequency = Counter(chain.from_iterable(words))
    rarest_first = sorted((count, word) for word, count in frequency.items() if count > 1)
    rank = {word: position for position, (_, word) in enumerate(rarest_first)}
    holders: list[list[int]] = [[] for _ in rank]
    for place, each in enumerate(words):
        rarest = [holders[at] for at in sorted([rank[word] for word in each if word in rank])[:_RAREST_WORDS]]
        shared = Counter(chain.from_iterable(rarest))
        yield sorted(shared, key=shared.__getitem__, reverse=True)[:_CANDIDATES]
        for latest in rarest:
            latest[:] = place, *latest[: _HOLDERS_A_WORD - 1]


def _could_be_one(one: CachedRecord, other: CachedRecord) -> bool:
    """Whether one record could stand for both.

    Rules that check different things are both needed, however alike they read.
    """
    check_the_same = (one.checks, one.paths) == (other.checks, other.paths)
    return (check_the_same or not (one.checks and other.checks)) and meet(one, other)
