"""Finds a command's exit status, which Codex puts in its transcript and in no payload."""

from __future__ import annotations

import os

from pathrule.base.stdlib import from_json
from pathrule.clients.translation import number

_TAIL_BYTES = 2 * 2**20
"""The line that we need is among the last, but it also holds up to 1 MiB of the command's output."""


def exit_status(transcript: str, call_id: str) -> int | None:
    """The status of this call's command; None if the transcript's end does not have it."""
    try:
        if not os.path.isfile(transcript):
            return None
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
            tail = file.read(_TAIL_BYTES)
        found = tail.rindex(f'"id":"{call_id}"'.encode())
        line = tail[tail.rfind(b"\n", 0, found) + 1 :].partition(b"\n")[0]
        return number(from_json(line.decode())["payload"]["item"], "exit_code")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
