"""Denials and context cost by day, the sessions, and each one's timeline."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count

from pathrule.activity.reading import Filter, read_events
from pathrule.activity.stats import activity_stats
from pathrule.web.views import Page, Visit, page_of

_SPANS = ("7", "30", "90", "365")
_USUAL_SPAN = "30"
_MOST_STOPPING = 5


def overview(visit: Visit) -> Page:
    span = visit.choice("days", _SPANS) or _USUAL_SPAN
    last = date.today()
    first = last - timedelta(days=int(span) - 1)
    stats = activity_stats(visit.workspace, datetime.combine(first, time.min).astimezone())
    values = {
        "spans": _SPANS,
        "span": span,
        "first": first,
        "last": last,
        "stats": stats,
        "denials": bar_chart({day.day: day.denials for day in stats.days}, first, last),
        "cost": bar_chart({day.day: day.pushed for day in stats.days}, first, last),
        "stopping": [
            each for each in stats.records[:_MOST_STOPPING] if each.denials or each.asks or each.reports
        ],
        "sessions": page_of(visit, stats.sessions),
    }
    return Page("activity.html", values)


def timeline(visit: Visit) -> Page:
    wanted = Filter(session=visit.required("id"), client=visit.text("client"), whole=("session",))
    events = list(read_events(visit.workspace, wanted))[::-1]
    return Page("session.html", {"events": page_of(visit, events)}, 200 if events else 404)


_GAP = 0.25
"""The share of a day's width that stays empty."""
_LOWEST = 1.0
"""Any value above 0 can be seen."""


@dataclass(frozen=True)
class Bar:
    day: date
    value: int
    x: float
    width: float
    height: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    ticks: list[str]
    """The labels of the top, the middle and the bottom."""


def bar_chart(values: Mapping[date, int], first: date, last: date) -> Chart:
    top = _round_top(max(values.values(), default=0))
    step = 100 / ((last - first).days + 1)
    bars = [
        Bar(
            day,
            value,
            x=round(((day - first).days + _GAP / 2) * step, 3),
            width=round(step * (1 - _GAP), 3),
            height=max(round(100 * value / top, 3), _LOWEST),
        )
        for day, value in values.items()
        if value and first <= day <= last
    ]
    return Chart(bars, [_short(top), _short(top // 2), "0"])


def _round_top(highest: int) -> int:
    """The lowest round number, with a round half, that is at least `highest`."""
    tops = (int(leading * 10**zeros) for zeros in count() for leading in (2, 4, 6, 8, 10))
    return next(top for top in tops if top >= highest)


def _short(number: int) -> str:
    for size, mark in ((10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number / size:g}{mark}"
    return str(number)
