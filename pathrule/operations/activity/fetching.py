"""The context that an agent asks for, which is logged like the context that a hook pushes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pathrule.index.refresh import problems_in
from pathrule.operations.activity.events import Mention
from pathrule.operations.activity.recording import is_remote, log_delivery
from pathrule.operations.context import pushed_context
from pathrule.operations.reading import visible, worded
from pathrule.operations.workspace import Workspace
from pathrule.runtime.checkpoints import read_checkpoint
from pathrule.runtime.wording import MARK, joined, one_line

_FAULTS_SHOWN = 3
# No record's text can hold MARK, so this finds only what pathrule wrote itself.
_DELIVERED = re.compile(
    rf"^{re.escape(MARK)} (?:memory|rule|skill) (?P<id>[^\n]+?)(?: \(|: |$)"
    rf".*?(?:(?P<cut>\n{re.escape(MARK)} The rest is in [^\n]*)|(?=\n{re.escape(MARK)})|\Z)",
    re.MULTILINE | re.DOTALL,
)


def fetch_context(workspace: Workspace, paths: Sequence[str], prompt: str) -> str:
    """What hooks would push. With neither paths nor a prompt, at a session's start."""
    pushed, cache = pushed_context(workspace, paths, prompt), workspace.cache()
    asides = pushed.notices
    if not paths and not prompt:
        asides += [one_line(fault, 600) for fault in worded(workspace, problems_in(cache))[:_FAULTS_SHOWN]]
        asides += [] if is_remote(workspace) else [read_checkpoint(cache)]
    text = joined(pushed.text, *(f"{MARK} {aside}" for aside in asides if aside))
    log_delivery(workspace, "get_context", list(_delivered(workspace, pushed.text)), len(text))
    return text


def _delivered(workspace: Workspace, text: str) -> Iterator[Mention]:
    cache = workspace.cache()
    for found in _DELIVERED.finditer(text):
        for entry in visible(workspace, cache.by_id(found["id"]))[:1]:
            form = "opening" if found["cut"] else "full"
            yield Mention(id=entry.id, version=entry.version, why="asked", form=form, size=len(found[0]))
