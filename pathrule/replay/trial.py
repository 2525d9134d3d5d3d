"""Puts rules in force for a replay, whatever their status, and counts what they stop."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from pathrule.base.globs import Parts
from pathrule.cache.record import CachedRecord
from pathrule.cache.trees import WorkTree
from pathrule.checks.check import AnyCheck
from pathrule.gates.verdict import Violation
from pathrule.index.refresh import trial_cache
from pathrule.records.model import Record
from pathrule.replay.report import MOST_HITS, ReplayHit

_PATHS_REMEMBERED = 4096


def narrowed(rules: Iterable[Record], can_judge: Callable[[Record, AnyCheck], bool]) -> list[Record]:
    """The rules with only the checks that one source can judge, less those that have none."""
    kept = ((rule, tuple(check for check in rule.checks if can_judge(rule, check))) for rule in rules)
    return [replace(rule, checks=checks) for rule, checks in kept if checks]


class TrialTree(WorkTree):
    """A work tree in which just these rules are in force. It remembers a limited number of paths."""

    def __init__(self, root: str, rules: Sequence[Record], *, ignores_case: bool) -> None:
        in_force = (replace(rule, status="stable", file=rule.file or "its draft") for rule in rules)
        cache = trial_cache(root, in_force, ignores_case=ignores_case)
        super().__init__(root, lambda root: cache, cache)
        self.rules = self._verified(cache.entries)
        self._rules_at = lru_cache(_PATHS_REMEMBERED)(
            lambda parts: [rule for rule in self.rules if rule.covers(parts)]
        )

    def covering(self, parts: Parts) -> list[CachedRecord]:
        return self._rules_at(parts)


class Tally:
    """For each rule, how many commits or calls it stops, and its first hits."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.hits: defaultdict[str, list[ReplayHit]] = defaultdict(list)

    def add(self, violations: Iterable[Violation], as_hit: Callable[[Violation], ReplayHit]) -> None:
        """Count one commit or call, once for each rule that it breaks."""
        distinct = {(each.rule.id, each.action_text): each for each in violations}.values()
        self.counts.update({each.rule.id for each in distinct})
        for each in distinct:
            if len(self.hits[each.rule.id]) < MOST_HITS:
                self.hits[each.rule.id].append(as_hit(each))


def hit_of(violation: Violation, **facts: object) -> ReplayHit:
    place = {"file": violation.path if violation.in_file else None, "line": violation.line or None}
    return ReplayHit.model_validate(
        {"check": violation.check, "message": violation.action_text, **place, **facts}
    )


def line_of(text: str, number: int) -> str:
    """One line of a text, counted from 1; "" if it has no such line."""
    return "".join(text.split("\n", number)[number - 1 : number])
