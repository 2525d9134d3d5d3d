"""Tells the registered command line whether the end of a batch has work. If not, it starts no Python."""

from __future__ import annotations

import os
import time

from pathrule.base.locks import open_private
from pathrule.base.places import BATCH_MARKS, digest, mark_path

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


def _name(event: Event) -> str:
    return digest(f"{event.client}\0{event.session}\0{event.agent}")
