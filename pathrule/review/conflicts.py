"""Two records that can be shown not to agree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from pathrule.cache.record import CachedRecord
from pathrule.checks.check import AnyCheck
from pathrule.operations.vetting.duplicates import plain_text
from pathrule.records.names import id_key
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem, wording_of
from pathrule.review.pairs import about_two, meet, meeting_pairs

Clash = tuple[CachedRecord, CachedRecord, str]


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    rules = [entry for entry in inspection.in_force if entry.packed_checks and entry.paths]
    clashes = (*_same_titles(inspection), *_checks(rules), *_declared(inspection))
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
    claims = [(entry, target) for entry, relation, _, target in inspection.links if relation == "contradicts"]
    by_id = {id_key(entry.id): entry for entry in inspection.in_force} if claims else {}
    for entry, target in claims:
        if entry.in_force and (other := by_id.get(target)) and other is not entry:
            yield entry, other, f"{entry.id} says that it contradicts {other.id}, and both are in force."


def _checks(rules: list[CachedRecord]) -> Iterator[Clash]:
    """The pairs of rules with checks that contradict each other where both apply."""
    by_kind: dict[str, dict[AnyCheck, list[CachedRecord]]] = defaultdict(lambda: defaultdict(list))
    for rule in rules:
        for check in rule.checks:
            by_kind[check.kind][check].append(rule)
    for checks in by_kind.values():
        for check, owners in checks.items():
            for opposite, others in by_kind.get(check.opposite, {}).items():
                if check.contradiction(opposite, "", ""):
                    for one, other in _both_in_force(check, owners, opposite, others):
                        yield one, other, check.contradiction(opposite, one.id, other.id)


def _both_in_force(
    check: AnyCheck, owners: list[CachedRecord], opposite: AnyCheck, others: list[CachedRecord]
) -> Iterator[tuple[CachedRecord, CachedRecord]]:
    """Checks on the same thing clash where their scopes meet. A command can be run from any other folder."""
    if set(check.triggers) & set(opposite.triggers):
        return ((one, other) for one, other in product(owners, others) if meet(one, other))
    everywhere = [other for other in others if other.paths == (".",) and not other.exclude]
    return product(owners, everywhere[:1])
