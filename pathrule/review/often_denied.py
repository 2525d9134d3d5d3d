"""A rule that stops so many calls that agents cannot be understanding it, or that it guards too much."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from pathrule.activity.reading import Filter
from pathrule.review.inspection import Inspection
from pathrule.review.item import VERIFY, ReviewItem

OFTEN = 10
DAYS = 30


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    lately = Filter(kinds=["denial"], since=datetime.now(UTC) - timedelta(days=DAYS))
    causes: dict[tuple[str, str], Counter[str]] = {}
    for event in inspection.events(lately):
        # A call counts once, however many files it would have changed.
        for key, mention in {(each.id, each.version): each for each in event.records}.items():
            cause = f"{mention.check} at {mention.path}" if mention.path else mention.check
            causes.setdefault(key, Counter())[cause] += 1
    for rule in inspection.in_force:
        if (counts := causes.get(rule.key)) and counts.total() >= OFTEN:
            ((cause, count),) = counts.most_common(1)
            yield ReviewItem(
                "often-denied",
                (rule,),
                (rule.version,),
                evidence=f"It denied {counts.total()} calls in {DAYS} days, {count} of them for {cause}.",
                fix="Say in its text what to do instead, or narrow its checks.",
                verify=VERIFY,
            )
