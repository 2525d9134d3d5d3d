"""Two records that can be shown not to agree."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from pathrule.actions.shell.commands import Words, words_match
from pathrule.cache.record import CachedRecord
from pathrule.operations.vetting.duplicates import plain_text
from pathrule.records.names import id_key
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem, wording_of
from pathrule.review.pairs import about_two, meet, meeting_pairs

Clash = tuple[CachedRecord, CachedRecord, str]


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    rules = [entry for entry in inspection.in_force if entry.checks and entry.paths]
    clashes = (*_same_titles(inspection), *_texts(rules), *_commands(rules), *_declared(inspection))
    for one, other, evidence in clashes:
        if one is other:
            fix = "Correct its checks."
            yield ReviewItem("conflict", (one,), (wording_of(one),), evidence, fix)
        else:
            yield about_two("conflict", (one, other), evidence)


def _same_titles(inspection: Inspection) -> Iterator[Clash]:
    titled: dict[str, list[CachedRecord]] = defaultdict(list)
    for entry in inspection.about_this_repository:
        titled[plain_text(entry.title)].append(entry)
    for entries in titled.values():
        for one, other in meeting_pairs(entries) if len(entries) > 1 else ():
            # One instruction file may well use a heading twice.
            are_siblings = set(one.copied_from) & set(other.copied_from)
            if not are_siblings and plain_text(inspection.body(one)) != plain_text(inspection.body(other)):
                yield one, other, "They have one title but different texts, and their scopes overlap."


def _declared(inspection: Inspection) -> Iterator[Clash]:
    by_id = {id_key(entry.id): entry for entry in inspection.in_force}
    for entry, relation, target in inspection.links:
        other = by_id.get(target)
        if relation == "contradicts" and entry.in_force and other and other is not entry:
            yield entry, other, f"{entry.id} says that it contradicts {other.id}, and both are in force."


def _texts(rules: list[CachedRecord]) -> Iterator[Clash]:
    """Patterns are compared as text and never run, since a record's pattern may take for ever."""
    forbidding: dict[tuple[str, str], list[CachedRecord]] = defaultdict(list)
    requiring: dict[tuple[str, tuple[str, ...]], list[CachedRecord]] = defaultdict(list)
    for rule in rules:
        for check in rule.checks:
            if check["kind"] == "forbid_text":
                forbidding[check["pattern"], check["literal"]].append(rule)
            elif check["kind"] == "require_text":
                requiring[check["pattern"], check["needles"]].append(rule)
    for (wanted, needles), (unwanted, literal) in product(requiring, forbidding):
        if wanted == unwanted or (literal and needles and all(literal in needle for needle in needles)):
            for one, other in product(requiring[wanted, needles], forbidding[unwanted, literal]):
                if meet(one, other):
                    evidence = f"{one.id} requires `{wanted}` and {other.id} forbids `{unwanted}`"
                    yield one, other, f"{evidence}, so no new file in both scopes can keep both."


def _commands(rules: list[CachedRecord]) -> Iterator[Clash]:
    forbidding: dict[Words, list[CachedRecord]] = defaultdict(list)
    sparing: dict[tuple[Words, ...], list[CachedRecord]] = defaultdict(list)
    for rule in rules:
        for check in rule.checks:
            # One that is forbidden in some folders can still be run from the others.
            if check["kind"] == "forbid_command" and rule.paths == (".",) and not rule.exclude:
                forbidding[check["words"]].append(rule)
            elif check.get("unless"):
                sparing[tuple(check["unless"])].append(rule)
    for ways, guards in sparing.items():
        commands = [command for way in ways for command in _spellings(way)]
        for words, (other, *_) in forbidding.items():
            if all(words_match(words, command) for command in commands):
                for one in guards:
                    way = shlex.join(commands[0])
                    yield one, other, f"{one.id} allows changes only by `{way}`, which {other.id} forbids."


def _spellings(words: Words) -> list[tuple[str, ...]]:
    """Enough of the shortest commands that the words stand for to hold each alternative."""
    choices = (words[0], *words[1], *words[2])
    return [tuple(choice[at % len(choice)] for choice in choices) for at in range(max(map(len, choices)))]
