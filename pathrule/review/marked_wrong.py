"""A record that an agent on this machine called wrong, and that nobody has changed or verified since."""

from __future__ import annotations

from collections.abc import Iterator

from pathrule.activity.events import LogEvent
from pathrule.activity.reading import Filter
from pathrule.review.inspection import Inspection
from pathrule.review.item import DEPRECATE, VERIFY, ReviewItem


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    marks: dict[tuple[str, str], list[LogEvent]] = {}
    for event in inspection.events(Filter(kinds=["feedback"])):
        for mention in event.records:
            if mention.feedback == "wrong":
                marks.setdefault((mention.id, mention.version), []).append(event)
    for entry in inspection.in_force:
        if events := marks.get(entry.key):
            latest = events[0]
            times = "once," if len(events) == 1 else f"{len(events)} times, last"
            who = latest.client or "an agent"
            yield ReviewItem(
                "marked-wrong",
                (entry,),
                (entry.version, latest.at.isoformat()),
                evidence=f"It was marked wrong {times} by {who} on {latest.at:%Y-%m-%d}.",
                fix="Deprecate the record. If it can be corrected, edit it instead.",
                apply=DEPRECATE,
                verify=VERIFY,
            )
