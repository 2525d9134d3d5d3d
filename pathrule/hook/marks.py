"""Tells the hook lines whether the end of a batch or a command has work. If not, they start no Python."""

from __future__ import annotations

import os
import time

from pathrule.base.locks import open_private
from pathrule.base.places import BATCH_MARKS, IDLE_CALL_MARK, digest, mark_path
from pathrule.base.stdlib import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Event

_ABANDONED_SECONDS = 24 * 3600
_ATTEMPTS = 3


def add_mark(event: Event) -> None:
    """Ask for the end of this context's batch. Without the mark, a write may be held once more."""
    for _ in range(_ATTEMPTS):  # Another context may remove the folder just as it is made.
        try:
            os.close(open_private(os.path.join(mark_path(BATCH_MARKS), _name(event)), os.O_WRONLY))
            return
        except OSError:
            continue


def remove_mark(event: Event) -> None:
    """Remove this context's mark, those of contexts that never came back, and the folder once it is empty."""
    folder = mark_path(BATCH_MARKS)
    try:
        for name in os.listdir(folder):
            mark = os.path.join(folder, name)
            if name == _name(event) or time.time() - os.path.getmtime(mark) > _ABANDONED_SECONDS:
                os.unlink(mark)
        os.rmdir(folder)
    except OSError:
        pass  # Other contexts still have theirs.


def mark_call(event: Event, *, is_idle: bool) -> None:
    """Say whether the end of this command can go without the hook. That of any other command cannot.

    The mark names the session too, since some model servers give each session's calls the same ids.
    """
    line = f"{to_json(event.session)} {to_json(event.call.id)}" if is_idle and event.call.id else ""
    try:
        # Emptying the file first would have some file systems flush it.
        with open(open_private(mark_path(IDLE_CALL_MARK), os.O_WRONLY), "wb") as mark:
            mark.write(f"{line}\n".encode())
    except OSError:
        pass


def _name(event: Event) -> str:
    return digest(f"{event.client}\0{event.session}\0{event.agent}")
