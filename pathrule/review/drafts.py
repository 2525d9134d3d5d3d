"""A draft, which reaches no agent until it is approved."""

from __future__ import annotations

from collections.abc import Iterator

from pathrule.cache.record import CachedRecord
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem, setting, wording_of


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    replaced: dict[CachedRecord, list[str]] = {}
    for entry, relation, _, target in inspection.links:
        if relation == "supersedes":
            replaced.setdefault(entry, []).append(target)
    for entry in inspection.entries:
        if entry.status == "draft":
            targets = sorted(replaced.get(entry, ()))
            consequence = f", which deprecates {', '.join(targets)}" if targets else ""
            yield ReviewItem(
                "draft",
                (entry,),
                (wording_of(entry), entry.enforcement, *entry.paths, *targets, *_fine_print(entry)),
                evidence="It is a draft, so it is neither pushed nor enforced.",
                fix=f"Approve it{consequence}. To reject it, remove it.",
                apply=setting(status="stable", verifies=True),
            )


def _fine_print(entry: CachedRecord) -> list[str]:
    """What an approval puts in force beside the wording and the paths."""
    return [*(f"!{path}" for path in entry.exclude), *(str(check.render()) for check in entry.checks)]
