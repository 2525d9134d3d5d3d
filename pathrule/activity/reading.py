"""Reads the log back: filtered, in pages, or as it grows."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from pydantic import BaseModel, ValidationError

from pathrule.activity.events import OVER_HTTP, Kind, LogEvent
from pathrule.activity.log import log_files
from pathrule.base.errors import UserError
from pathrule.records.names import id_key
from pathrule.workspace import Workspace

_POLL_SECONDS = 0.2
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@dataclass(frozen=True)
class Filter:
    """Which events are wanted. An event must fit all that is given."""

    kinds: Sequence[Kind] = ()
    record: str = ""
    session: str = ""
    """Its id or, if no session has that id, the start of it. The same goes for `agent`."""
    agent: str = ""
    client: str = ""
    since: datetime | None = None
    whole: tuple[str, ...] = ()
    """Which of `session` and `agent` are known to be whole ids."""

    def accepts(self, event: LogEvent) -> bool:
        return (
            (not self.kinds or event.kind in self.kinds)
            and event.session.startswith(self.session)
            and event.agent.startswith(self.agent)
            and all(getattr(event, name) == getattr(self, name) for name in self.whole)
            and self.client in ("", event.client)
            and (self.since is None or event.at >= self.since)
            and (not self.record or id_key(self.record) in (id_key(each.id) for each in event.records))
        )


EVERYTHING = Filter()


class Activity(BaseModel):
    events: list[LogEvent]
    """Newest first."""
    next_offset: int | None
    """Where the next page starts; None on the last."""


def read_events(workspace: Workspace, wanted: Filter = EVERYTHING) -> Iterator[LogEvent]:
    """Yield the wanted events, newest first. Lines are parsed only as they are taken."""
    lines = Tail(log_files(workspace.key)).new_lines()
    return _events(workspace, reversed(lines), _with_whole_ids(workspace, lines, wanted))


def list_activity(workspace: Workspace, wanted: Filter, limit: int, offset: int = 0) -> Activity:
    if not (0 < limit < 2**31 and 0 <= offset < 2**31):
        raise UserError("the limit must be at least 1, and the offset at least 0")
    page = list(islice(read_events(workspace, wanted), offset, offset + limit + 1))
    return Activity(events=page[:limit], next_offset=offset + limit if len(page) > limit else None)


def follow_events(workspace: Workspace, wanted: Filter, latest: int) -> Iterator[LogEvent]:
    """Yield the `latest` few events, oldest first, and then each new one as it comes, without end."""
    tail = Tail(log_files(workspace.key))
    wanted = _with_whole_ids(workspace, lines := tail.new_lines(), wanted)
    yield from reversed(list(islice(_events(workspace, reversed(lines), wanted), latest)))
    while True:
        time.sleep(_POLL_SECONDS)
        yield from _events(workspace, tail.new_lines(), wanted)


def read_moment(text: str) -> datetime:
    """Parse a time ago, such as `2h`, or an ISO 8601 date or time, which is local unless it has an offset."""
    try:
        if ago := re.fullmatch(r"(\d+) ?([mhdw])", text.strip()):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise UserError(f"'{text[:80]}' is not a time; give one like 30m, 2h, 7d, 4w or 2026-03-01") from None


def _with_whole_ids(workspace: Workspace, lines: list[bytes], wanted: Filter) -> Filter:
    """Return the filter such that `s1` leaves out `s10`, if the log has an `s1`."""
    given = {"session": Filter(session=wanted.session), "agent": Filter(agent=wanted.agent)}
    whole = [
        name
        for name, alone in given.items()
        if getattr(wanted, name) and any(_events(workspace, lines, replace(alone, whole=(name,))))
    ]
    return replace(wanted, whole=(*wanted.whole, *whole))


def _events(workspace: Workspace, lines: Iterable[bytes], wanted: Filter) -> Iterator[LogEvent]:
    for texts in (wanted.kinds, [wanted.session], [wanted.agent], [wanted.record]):
        lines = _holding(lines, texts)
    for line in lines:
        try:
            event = LogEvent.model_validate_json(line)
        except ValidationError:
            continue  # Torn by a full disk, or of a kind that a later version writes.
        if wanted.accepts(event) and (event.event == OVER_HTTP or not workspace.is_remote):
            yield event


def _holding(lines: Iterable[bytes], texts: Sequence[str]) -> Iterable[bytes]:
    """Keep the lines that hold one of the texts, or all lines if JSON might escape one."""
    if not texts or not all(re.fullmatch(r"[\w.-]+", text, re.ASCII) for text in texts):
        return lines
    sought = [text.lower().encode() for text in texts]
    return (line for line in lines if any(map(line.lower().__contains__, sought)))


class Tail:
    """Reads whole lines from a log that others append to and rotate, without a lock.

    Holds no file open between reads, since on Windows that would stop the rotation.
    """

    def __init__(self, files: tuple[str, str]) -> None:
        self._files = files
        self._offsets: dict[int, int] = {}
        """How far each file has been read, by its inode, which it keeps when it becomes the older one."""

    def new_lines(self) -> list[bytes]:
        """The complete lines since the last call, oldest first."""
        chunks: list[bytes] = []
        offsets: dict[int, int] = {}
        # The current file comes first: if it is rotated meanwhile, it is met twice rather than never.
        for path in reversed(self._files):
            with suppress(FileNotFoundError), open(path, "rb") as file:
                status = os.fstat(file.fileno())
                if status.st_ino not in offsets:
                    start = self._offsets.get(status.st_ino, 0)
                    start = file.seek(start if start <= status.st_size else 0)
                    whole, newline, _ = file.read().rpartition(b"\n")
                    chunks.append(whole)
                    offsets[status.st_ino] = start + len(whole) + len(newline)
        self._offsets = offsets
        return [line for chunk in reversed(chunks) for line in chunk.split(b"\n") if line]
