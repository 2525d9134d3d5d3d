"""The after-command gate: what a shell command really changed, judged by the rules as they were before it."""

from __future__ import annotations

import marshal
import os

from pathrule.base.places import digest, state_folder
from pathrule.clients.events import pending_file
from pathrule.gates.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import WorkTrees
    from pathrule.clients.events import Event
    from pathrule.gates.after_command.snapshot import Snapshot

SNAPSHOT_FORMAT = 2
"""Raise it with any change to what is stored: a command may upgrade pathrule between its two hooks."""
ENDED = "-ended"
"""Added to a snapshot's name while its command is being judged."""


def check_command(event: Event, trees: WorkTrees) -> Verdict:
    """Judge the command that has just ended, if a snapshot was taken before it. Most calls have none."""
    verdict = Verdict()
    if event.call.command and os.path.exists(file := pending_file(event)):
        from pathrule.gates.after_command.comparing import compare_with_snapshot

        compare_with_snapshot(file, trees, verdict)
    return verdict


def read_snapshot(file: str) -> Snapshot | None:
    """The snapshot in a file; None if that is missing, damaged or of another format."""
    try:
        with open(file, "rb") as stored:
            snapshot: Snapshot = marshal.loads(stored.read())
        return snapshot if snapshot["format"] == SNAPSHOT_FORMAT else None
    except (OSError, EOFError, ValueError, TypeError, LookupError):
        return None


def background_folder(root: str) -> str:
    """Where a work tree's background runs are noted. It exists only while there are some."""
    return os.path.join(state_folder(), "background", digest(root))
