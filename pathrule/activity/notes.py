"""An agent's own account of a session: a note for the next one, and which records helped or were wrong."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from pathrule.activity.checkpoints import checkpoint_file
from pathrule.activity.events import Mention
from pathrule.activity.feedback import remember_feedback
from pathrule.activity.recording import log_event
from pathrule.base.errors import UserError
from pathrule.base.git import branch
from pathrule.records.credentials import credentials_in
from pathrule.records.files import write_atomically
from pathrule.workspace import Workspace, visible

MAX_SUMMARY_CHARACTERS = 2000
MAX_STEP_CHARACTERS = 400
MAX_STEPS = 20
MAX_FEEDBACK = 100
CHECKPOINTS_KEPT = 100


class Noted(BaseModel):
    checkpoint: bool
    """Whether the next session on this branch will start with the note."""
    hints: list[str]


def log_activity(
    workspace: Workspace,
    summary: str = "",
    next_steps: Sequence[str] = (),
    helped: Sequence[str] = (),
    wrong: Sequence[str] = (),
) -> Noted:
    """Log an agent's note and feedback, and save the note as the branch's checkpoint.

    Feedback alone leaves the earlier checkpoint in place, and so does a remote caller's note.
    """
    summary, steps = summary.strip(), [step.strip() for step in next_steps if step.strip()]
    _vet(summary, steps, [*helped, *wrong])
    feedback, unknown = _feedback(workspace, dict.fromkeys(helped, "helped") | dict.fromkeys(wrong, "wrong"))
    logged = []
    if feedback:
        logged.append(log_event(workspace, "feedback", feedback))
        _move_ranks(workspace, feedback)
    if summary:
        logged.append(
            log_event(workspace, "note", summary=summary, next_steps=steps, branch=branch(workspace.root))
        )
    if not all(logged):
        raise UserError("the activity log cannot be written; tell the user what you meant to note")
    is_checkpoint = bool(summary) and not workspace.is_remote
    if is_checkpoint:
        _save_checkpoint(workspace, summary, steps)
    hints = [f"there is no record {record_id[:100]}, so that feedback was left out" for record_id in unknown]
    return Noted(checkpoint=is_checkpoint, hints=hints)


def _vet(summary: str, steps: list[str], ids: list[str]) -> None:
    if not summary and (steps or not ids):
        raise UserError("give a summary of what was done, or the ids of records that helped or were wrong")
    if len(summary) > MAX_SUMMARY_CHARACTERS:
        raise UserError(
            f"a summary has at most {MAX_SUMMARY_CHARACTERS:,} characters; a few lines are enough"
        )
    if len(steps) > MAX_STEPS or any(len(step) > MAX_STEP_CHARACTERS for step in steps):
        raise UserError(
            f"give at most {MAX_STEPS} next steps, of at most {MAX_STEP_CHARACTERS} characters each"
        )
    if len(ids) > MAX_FEEDBACK:
        raise UserError(f"give feedback on at most {MAX_FEEDBACK} records at a time")
    for kind, _ in credentials_in("\n".join([summary, *steps])):
        raise UserError(f"the note holds what looks like {kind}, and is sent to later sessions; leave it out")


def _feedback(workspace: Workspace, opinions: dict[str, str]) -> tuple[list[Mention], list[str]]:
    """Return the opinions as mentions of each record's current version, and the ids that name no record."""
    cache = workspace.cache()
    named = {record_id: visible(workspace, cache.by_id(record_id)) for record_id in opinions}
    feedback = [
        Mention(id=entry.id, version=entry.version, feedback=opinions[record_id])
        for record_id, entries in named.items()
        for entry in entries
    ]
    return feedback, [record_id for record_id, entries in named.items() if not entries]


def _move_ranks(workspace: Workspace, feedback: list[Mention]) -> None:
    """Let the feedback change how memories rank here, unless it is a remote caller's."""
    if not workspace.is_remote:
        with suppress(OSError):
            opinions = [(each.id, each.version, each.feedback) for each in feedback]
            remember_feedback(workspace.key, opinions)


def _save_checkpoint(workspace: Workspace, summary: str, steps: list[str]) -> None:
    file = Path(checkpoint_file(workspace.cache()))
    file.parent.mkdir(0o700, exist_ok=True)
    note = {"at": time.time(), "summary": summary, "next_steps": steps}
    write_atomically(file, json.dumps(note).encode(), mode=0o600)
    with suppress(OSError):  # Another process may be clearing them away too.
        for old in sorted(file.parent.glob("*.json"), key=os.path.getmtime)[:-CHECKPOINTS_KEPT]:
            old.unlink()
