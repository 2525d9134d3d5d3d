"""A record whose `stale_after` has passed. Age without that date is no finding."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from pathrule.records.model import Record
from pathrule.review.inspection import Inspection
from pathrule.review.item import DEPRECATE, ReviewItem, revising

_USUAL_TERM = timedelta(days=90)
_LONGEST_TERM = timedelta(days=3650)


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    for entry in inspection.in_force:
        if 0 < entry.stale_at < time.time():
            day = datetime.fromtimestamp(entry.stale_at, UTC).date().isoformat()
            yield ReviewItem(
                "expired",
                (entry,),
                (day,),
                evidence=f"It was to be checked by {day}.",
                fix="Deprecate the record. If it still holds, verify it or give it a later stale_after.",
                apply=DEPRECATE,
                verify=revising(_renewed, verifies=True),
            )


def _renewed(record: Record) -> Record:
    return replace(record, stale_after=str(datetime.now(UTC).date() + _last_term(record)))


def _last_term(record: Record) -> timedelta:
    """How long it was trusted for, from when it was last written or verified."""
    end, terms = date.fromisoformat(record.stale_after[:10]), []
    for stamp in filter(None, (record.generated, *record.verified)):
        with suppress(ValueError):
            terms.append(end - date.fromisoformat(stamp.at[:10]))
    return min((term for term in terms if timedelta(0) < term <= _LONGEST_TERM), default=_USUAL_TERM)
