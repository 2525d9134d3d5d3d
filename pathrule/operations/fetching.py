"""The context that an agent asks for, which is logged like the context that a hook pushes."""

from __future__ import annotations

from collections.abc import Sequence

from pathrule.activity.checkpoints import read_checkpoint
from pathrule.activity.events import Mention
from pathrule.activity.recording import log_delivery
from pathrule.base.wording import MARK, joined, one_line
from pathrule.operations.context import pushed_context
from pathrule.operations.reading import faults_in
from pathrule.workspace import Workspace

_FAULTS_SHOWN = 3


def fetch_context(workspace: Workspace, paths: Sequence[str], prompt: str) -> str:
    """What hooks would push. With neither paths nor a prompt, at a session's start."""
    pushed, cache = pushed_context(workspace, paths, prompt), workspace.cache()
    asides = pushed.notices
    if not paths and not prompt:
        asides += [one_line(fault, 600) for fault in faults_in(workspace, cache)[:_FAULTS_SHOWN]]
        asides += [] if workspace.is_remote else [read_checkpoint(cache)]
    text = joined(pushed.text, *(f"{MARK} {aside}" for aside in asides if aside))
    arrived = [Mention(**each.model_dump(), why="asked") for each in pushed.records]
    log_delivery(workspace, "get_context", arrived, len(text))
    return text
