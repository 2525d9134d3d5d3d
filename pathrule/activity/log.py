"""Appends to the activity log: one JSON object a line, in the user's state folder.

An append takes no lock and its failure is ignored, so the log can never delay or change a verdict.
No line may hold prompt text, file content or a whole command line.
"""

from __future__ import annotations

import os
import time

from pathrule.base.locks import open_private
from pathrule.base.places import state_folder
from pathrule.base.stdlib import to_json

FORMAT = 1
FILE_BYTES = 4 * 2**20
"""A full file becomes the older one, so a log never takes much more than twice this."""


def activity_folder(workspace_key: str) -> str:
    return os.path.join(state_folder(), "activity", workspace_key)


def log_files(workspace_key: str) -> tuple[str, str]:
    """Return the older log file and the one being written."""
    folder = activity_folder(workspace_key)
    return os.path.join(folder, "log.1.jsonl"), os.path.join(folder, "log.jsonl")


def log(workspace_key: str, events: list[dict[str, object]]) -> bool:
    """Append events, each with a `kind`. Empty fields are left out. Returns whether they were written."""
    common = {"format": FORMAT, "at": round(time.time(), 3)}
    lines = [to_json({**common, **{k: v for k, v in event.items() if v != ""}}) for event in events]
    return append(log_files(workspace_key), "\n".join(lines))


def append(files: tuple[str, str], text: str, limit: int = FILE_BYTES) -> bool:
    """Add lines to the second file, which replaces the first when it has reached the limit."""
    older, current = files
    # The leading newline keeps these lines whole after one that a full disk cut short.
    data = f"\n{text}\n".encode("utf-8", "replace")
    try:
        descriptor = open_private(current, os.O_WRONLY | os.O_APPEND | getattr(os, "O_NONBLOCK", 0))
        try:
            written = os.write(descriptor, data)
            status = os.fstat(descriptor)
        finally:
            os.close(descriptor)
        # Of several writers, only the one that crossed the limit rotates, unless that one failed to.
        rotates = status.st_size - written < limit <= status.st_size or status.st_size >= limit * 1.25
        if rotates and os.path.samestat(status, os.stat(current)):
            os.replace(current, older)
    except OSError:
        return False
    return written == len(data)
