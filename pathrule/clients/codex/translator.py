"""Codex's hook payloads and answers. It runs the tool if an answer has any field that it does not know."""

from __future__ import annotations

import os

from pathrule.clients.events import AFTER, BEFORE, PROMPT, START, TURN_END, ledger_file
from pathrule.clients.translation import Dialect, StartFiles, text, usual_reply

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
        "Stop": TURN_END,
    },
    tools={"Bash": "Shell", "apply_patch": "Patch", "view_image": "Read"},
    start_files=StartFiles(("AGENTS.override.md", "AGENTS.md"), climbs=True, most_bytes=32 * 2**10),
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    # The payload's folder is the call's own. The hook runs in the session's.
    event = DIALECT.read(payload, launched=os.curdir)
    # Of a command that outlasts its tool call, we hear only when the agent has waited for its end.
    if event and event.kind == AFTER and os.path.exists(ledger_file(event)):
        from pathrule.clients.codex.transcript import exit_status

        event.status = exit_status(text(payload, "transcript_path"), event.call.id)
    return event


def write_reply(payload: Fields, answer: Answer) -> Reply:
    return usual_reply(payload, answer)
