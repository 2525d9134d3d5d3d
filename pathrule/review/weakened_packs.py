"""An enforced rule that is weaker here than in its pack."""

from __future__ import annotations

from collections.abc import Iterator

from pathrule.packs.loose_ends import loose_ends
from pathrule.packs.weakening import weakened_rules
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    # Either may hide a weaker rule, since a rule is compared with what was last merged.
    inspection.notices += [
        f"{end.message[0].upper()}{end.message[1:]}. {end.remedy}."
        for end in loose_ends(inspection.workspace)
    ]
    for rule in weakened_rules(inspection.workspace):
        entries = tuple(entry for entry in inspection.entries if rule.here and entry.file == rule.here.file)
        evidence, fix = f"The {rule}.", f"{rule.remedy}."
        if entries:
            yield ReviewItem("pack-weakened", entries, (rule.pack, rule.reason), evidence, fix)
        else:  # A finding is about a record, and this one is gone.
            inspection.notices.append(f"{evidence} {fix}")
