"""Two records that reach the same agent and say nearly the same."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from pathrule.operations.review.concern import Concern
from pathrule.operations.review.inspection import Inspection
from pathrule.operations.review.pairs import about_two, meet
from pathrule.operations.vetting.duplicates import NEAR, plain_text, telling_words
from pathrule.runtime.entry import Entry

# Each record is compared with the few that share most of its rarest words, and not with all.
_RAREST_WORDS = 16
_HOLDERS_A_WORD = 8
_CANDIDATES = 6


def find(inspection: Inspection) -> Iterator[Concern]:
    entries = sorted(inspection.about_this_repository, key=lambda entry: (entry.paths, entry.id))
    texts = [plain_text(inspection.body(entry)) for entry in entries]
    words = [telling_words(entry.title, text) for entry, text in zip(entries, texts, strict=True)]
    for place, candidates in enumerate(_candidates(words)):
        entry = entries[place]
        for other in candidates:
            likeness = len(words[place] & words[other]) / len(words[place] | words[other])
            is_same = bool(texts[place]) and texts[place] == texts[other]
            # One title over different bodies is a conflict.
            is_near = likeness >= NEAR and plain_text(entry.title) != plain_text(entries[other].title)
            if (is_same or is_near) and _could_be_one(entry, entries[other]):
                how = "have the same text" if is_same else f"share {likeness:.0%} of their words"
                yield about_two(
                    "duplicate", (entries[other], entry), f"They {how}, and their scopes overlap."
                )
                break


def _candidates(words: list[set[str]]) -> Iterator[list[int]]:
    """For each set, the places of some earlier ones, the likeliest first."""
    frequency = Counter(word for each in words for word in each)
    rarity = {word: (count, word) for word, count in frequency.items() if count > 1}
    holders: dict[str, list[int]] = defaultdict(list)
    for place, each in enumerate(words):
        rarest = sorted(each & rarity.keys(), key=rarity.__getitem__)[:_RAREST_WORDS]
        shared = Counter(other for word in rarest for other in holders[word][: -_HOLDERS_A_WORD - 1 : -1])
        yield [other for other, _ in shared.most_common(_CANDIDATES)]
        for word in rarest:
            holders[word].append(place)


def _could_be_one(one: Entry, other: Entry) -> bool:
    """Rules that check different things are both needed, however alike they read."""
    checks_differ = bool(one.checks and other.checks) and (one.checks, one.paths) != (
        other.checks,
        other.paths,
    )
    return not checks_differ and meet(one, other)
