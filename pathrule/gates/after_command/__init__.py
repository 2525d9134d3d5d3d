"""The after-command gate: what a shell command really changed, judged by the rules as they were before it."""

from __future__ import annotations

import os

from pathrule.clients.events import pending_file
from pathrule.gates.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import WorkTrees
    from pathrule.clients.events import Event


def check_command(event: Event, trees: WorkTrees) -> Verdict:
    """Judge the command that has just ended, if a snapshot was taken before it. Most calls have none."""
    verdict = Verdict()
    if event.call.command and os.path.exists(file := pending_file(event)):
        from pathrule.gates.after_command.comparing import compare_with_snapshot

        compare_with_snapshot(file, trees, verdict)
    return verdict
