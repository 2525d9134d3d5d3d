"""Sums the log up: by record, by day and by session."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from pydantic import BaseModel

from pathrule.activity.events import LogEvent
from pathrule.activity.reading import Filter, read_events
from pathrule.cache.record import CachedRecord
from pathrule.workspace import Workspace, visible

Counts = dict[str, int]

_VERDICTS = {"denial": "denials", "ask": "asks", "warning": "warnings", "hold": "holds", "report": "reports"}


class Verdicts(BaseModel):
    """Numbers of calls, however many files each would have changed."""

    denials: int = 0
    asks: int = 0
    warnings: int = 0
    holds: int = 0
    reports: int = 0


class Totals(Verdicts):
    contexts: int
    """The sessions and subagents that hooks pushed something to."""
    pushed: int = 0
    """Characters that hooks added."""
    fetched: int = 0
    """Characters that agents asked the MCP server for."""
    writes: int = 0


class RecordStats(Verdicts):
    id: str
    type: str | None
    """None, like the title, if the record is gone."""
    title: str | None
    shown: int = 0
    """How often its text arrived."""
    named: int = 0
    """How often only its title did."""
    characters: int = 0
    helped: int = 0
    wrong: int = 0


class Day(Totals):
    day: date
    """In local time."""


class SessionStats(Totals):
    session: str
    client: str
    first_at: datetime
    last_at: datetime


class Stats(BaseModel):
    first_at: datetime | None
    """Of the oldest event that was counted."""
    totals: Totals
    one_file: int
    """The characters of one instruction file with each memory and rule in force, and a line a skill."""
    one_file_cost: int
    """What that file would have cost, read once by each context."""
    records: list[RecordStats]
    """All that are in force or in the log: those that stopped most, then those shown most."""
    days: list[Day]
    """Those with any event, oldest first."""
    sessions: list[SessionStats]
    """Latest first."""


class _Tally:
    """Running totals of events, which it takes newest first.

    It keeps no event: holding a full log takes longer than parsing it.
    """

    first_at: datetime
    last_at: datetime

    def __init__(self) -> None:
        self.is_empty = True
        self._counts: dict[str, int] = defaultdict(int)
        self._contexts: set[tuple[str, str, str]] = set()

    def add(self, event: LogEvent) -> None:
        if self.is_empty:
            self.is_empty, self.last_at = False, event.at
        self.first_at = event.at
        if event.was_pushed:
            self._counts["pushed"] += event.size
            self._contexts.add((event.client, event.session, event.agent))
        elif event.kind == "delivery":
            self._counts["fetched"] += event.size
        elif event.kind == "write":
            self._counts["writes"] += len(event.records)
        elif event.kind in _VERDICTS:
            self._counts[_VERDICTS[event.kind]] += 1

    @property
    def totals(self) -> dict[str, int]:
        return {**self._counts, "contexts": len(self._contexts)}


def activity_stats(workspace: Workspace, since: datetime | None = None) -> Stats:
    whole = _Tally()
    days: dict[date, _Tally] = defaultdict(_Tally)
    sessions: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
    records: dict[str, Counts] = defaultdict(lambda: defaultdict(int))
    for event in read_events(workspace, Filter(since=since)):
        whole.add(event)
        days[date.fromtimestamp(event.at.timestamp())].add(event)
        sessions[event.client, event.session].add(event)
        _count_records(event, records)
    entries = visible(workspace, workspace.cache().entries())
    totals = Totals(**whole.totals)
    one_file = sum(_size_in_one_file(entry) for entry in entries if entry.in_force)
    return Stats(
        first_at=None if whole.is_empty else whole.first_at,
        totals=totals,
        one_file=one_file,
        one_file_cost=one_file * totals.contexts,
        records=_record_stats(entries, records),
        days=[Day(day=day, **days[day].totals) for day in sorted(days)],
        sessions=[
            SessionStats(
                session=session, client=client, first_at=its.first_at, last_at=its.last_at, **its.totals
            )
            for (client, session), its in sessions.items()
            if session
        ],
    )


def _count_records(event: LogEvent, records: dict[str, Counts]) -> None:
    if event.kind == "delivery":
        for mention in event.records:
            counts = records[mention.id]
            counts["named" if mention.form == "title" else "shown"] += 1
            counts["characters"] += mention.size
    elif event.kind == "feedback":
        for mention in event.records:
            records[mention.id]["wrong" if mention.feedback == "wrong" else "helped"] += 1
    elif event.kind in _VERDICTS:
        for record_id in {mention.id for mention in event.records}:
            records[record_id][_VERDICTS[event.kind]] += 1


def _record_stats(entries: Iterable[CachedRecord], counts: dict[str, Counts]) -> list[RecordStats]:
    known = {entry.id: entry for entry in entries if entry.in_force or entry.id in counts}
    rows = []
    for record_id in known.keys() | counts.keys():
        entry = known.get(record_id)
        names = {"id": record_id, "type": entry and entry.type, "title": entry and entry.title}
        rows.append(RecordStats.model_validate({**names, **counts.get(record_id, {})}))
    return sorted(rows, key=lambda row: (-row.denials - row.asks - row.reports, -row.shown, row.id))


def _size_in_one_file(entry: CachedRecord) -> int:
    return len(entry.title) + len(entry.description if entry.type == "skill" else entry.body.strip())
