"""Codex's hook payloads and answers. It runs the tool if an answer has any field that it does not know."""

from __future__ import annotations

import os

from pathrule.clients.events import AFTER, BEFORE, PROMPT, START
from pathrule.clients.translation import Dialect, StartFiles, nested, permission, reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Answer, Event, Reply
    from pathrule.clients.translation import Fields

DIALECT = Dialect(
    "codex",
    events={
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": BEFORE,
        "PostToolUse": AFTER,
    },
    tools={"Bash": "Shell", "apply_patch": "Patch", "view_image": "Read"},
    start_files=StartFiles(("AGENTS.override.md", "AGENTS.md"), climbs=True, most_bytes=32 * 2**10),
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    # The payload's folder is the call's own. The hook runs in the session's.
    return DIALECT.read(payload, launched=os.curdir)


def write_reply(payload: Fields, answer: Answer) -> Reply:
    return reply(**nested(payload, **permission(answer)), systemMessage=answer.notice)
