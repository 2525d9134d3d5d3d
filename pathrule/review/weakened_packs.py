"""An enforced rule that is weaker here than in its pack."""

from __future__ import annotations

from collections.abc import Iterator

from pathrule.packs.drift import find_drift
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    drift = find_drift(inspection.workspace)
    # A loose end may hide a weaker rule, since a rule is compared with what was last merged.
    for end in drift.loose_ends:
        inspection.notices.append(f"{end.message[0].upper()}{end.message[1:]}. {end.remedy}.")
    for rule in drift.weakened:
        entries = tuple(entry for entry in inspection.entries if rule.here and entry.file == rule.here.file)
        evidence, fix = f"The {rule}.", f"{rule.remedy}."
        if entries:
            yield ReviewItem("pack-weakened", entries, (rule.pack, rule.reason), evidence, fix)
        else:  # A finding is about a record, and this one is gone.
            inspection.notices.append(f"{evidence} {fix}")
