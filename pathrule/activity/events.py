"""The lines of the log. These shapes are the JSON output too, so they only ever gain fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

Kind = Literal[
    "delivery",
    "denial",
    "ask",
    "warning",
    "hold",
    "report",
    "write",
    "note",
    "feedback",
    "waiver",
    "exception",
]

OVER_STDIO, OVER_HTTP, COMMAND_LINE = "mcp", "http", "command"
"""The values of `Event.event` that are not a hook's."""


@dataclass(slots=True)
class Mention:
    """A record's part in an event. Which fields it has depends on the event's kind.

    It is not a model, which would take twice as long to make for each of the many in a log.
    """

    id: str
    version: str = ""
    why: str = ""
    """Of a delivery: `start`, `path`, `mention`, `words`, `named`, `hold`, `verdict` or `asked`.

    Of an exception: its source, such as `comment`.
    """
    form: str = ""
    """Of a delivery: `full`, `opening` or `title`."""
    size: int = 0
    check: str = ""
    """Of a broken rule, with the `path` where it was broken."""
    path: str = ""
    action: str = ""
    """Of a write: `created`, `updated`, `moved`, `removed` or `restored`. Of a waiver: its span or end."""
    feedback: str = ""
    """`helped` or `wrong`."""


class LogEvent(BaseModel):
    kind: Kind
    at: AwareDatetime
    client: str = ""
    """Empty for a person's command."""
    session: str = ""
    agent: str = ""
    """A subagent's id."""
    event: str = ""
    """The moment at which a hook ran, or else the way by which the call came."""
    tool: str = ""
    by: str = ""
    """Who wrote, as a record's `generated` names them."""
    size: int = 0
    """All the characters of a delivery."""
    records: list[Mention] = Field(default_factory=list)
    branch: str = ""
    summary: str = ""
    next_steps: list[str] = Field(default_factory=list)

    @property
    def was_pushed(self) -> bool:
        """Whether this is a hook's delivery, and not one that the agent asked for."""
        return self.kind == "delivery" and self.event not in (OVER_STDIO, OVER_HTTP)
