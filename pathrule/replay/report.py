"""What a replay reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import BaseModel

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Passes on the items of a long job, given also its name and length, and shows how far it is."""

MOST_HITS = 200
"""Of each rule, from each source. The counts go on past that."""


def no_progress(items: Iterable[Any], name: str, length: int) -> Iterable[Any]:
    return items


class ReplayHit(BaseModel):
    """One thing that a rule would have stopped: in a `commit`, or in a `call` of a `session`."""

    commit: str | None = None
    session: str | None = None
    call: str | None = None
    """The client's id for it. For the end of a turn, that of the turn's last call."""
    transcript: str | None = None
    ran: bool = True
    """False for a call that was rejected, denied or cancelled at the time."""
    at: str = ""
    """When it happened, in ISO 8601, if that is known."""
    file: str | None = None
    line: int | None = None
    check: str
    message: str
    text: str = ""
    """The line of the file, or else the commit's subject or the call's command."""


class RuleReplay(BaseModel):
    """What one rule would have stopped. A count is None if its source was not asked, or cannot judge it."""

    id: str
    enforcement: str
    status: str
    commits: int | None = None
    calls: int | None = None
    """The calls that ran, and the ends of turns."""
    calls_not_run: int | None = None
    existing: int | None = None
    """The matches in today's tree, which may stay."""
    hits: list[ReplayHit] = []


class ReplayReport(BaseModel):
    rules: list[RuleReplay]
    commits: int | None = None
    """How many were judged. So too for `sessions` and `calls`."""
    sessions: int | None = None
    calls: int | None = None
    notices: list[str] = []
    """What was skipped, and why."""
