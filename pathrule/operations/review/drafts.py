"""A draft, which reaches no agent until it is approved."""

from __future__ import annotations

from collections.abc import Iterator

from pathrule.operations.review.concern import Concern, changing, wording_of
from pathrule.operations.review.inspection import Inspection


def find(inspection: Inspection) -> Iterator[Concern]:
    links = inspection.cache.rows("SELECT number, target FROM links WHERE relation = 'supersedes'")
    replaced: dict[int, list[str]] = {}
    for number, target in links:
        replaced.setdefault(number, []).append(target)
    for entry in inspection.entries:
        if entry.status == "draft":
            targets = sorted(replaced.get(entry.number, ()))
            consequence = f", which deprecates {', '.join(targets)}" if targets else ""
            yield Concern(
                "draft",
                (entry,),
                (wording_of(entry), entry.enforcement, *entry.paths, *targets),
                evidence="It is a draft, so it is neither pushed nor enforced.",
                fix=f"Approve it{consequence}. `pathrule remove {entry.id}` rejects it.",
                apply=changing(status="stable", verify=True),
            )
