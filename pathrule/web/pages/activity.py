"""Denials and context cost by day, the sessions, and each one's timeline."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta

from pathrule.activity.reading import Filter, read_events
from pathrule.activity.stats import activity_stats
from pathrule.web.chart import bar_chart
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
    wanted = Filter(session=visit.required("id"), client=visit.text("client"))
    events = list(read_events(visit.workspace, wanted))[::-1]
    return Page("session.html", {"events": page_of(visit, events)}, 200 if events else 404)
