"""The one way in which records get written: `vet` each write, `apply_writes`, then `follow_up`.

The first two go within the `workspace.store.locked()` in which the writes were worked out.
"""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

from pathrule.activity.recording import log_writes
from pathrule.base.errors import UserError
from pathrule.base.stamps import TICK_NS
from pathrule.operations import companions
from pathrule.operations.vetting.authority import require_authority
from pathrule.operations.vetting.blind_spots import new_blind_spots
from pathrule.operations.vetting.duplicates import compare_with_others
from pathrule.operations.vetting.examples import vet_examples
from pathrule.operations.vetting.scope_hints import scope_hints
from pathrule.records.credentials import refuse_credentials
from pathrule.records.files import clear_leftovers
from pathrule.records.store import Write
from pathrule.workspace import Workspace


def vet(workspace: Workspace, write: Write, *, compare: bool = True) -> list[str]:
    """Check a write without changing anything, and return hints for the writer.

    Raises UserError to refuse it. `compare` looks for duplicates.
    """
    if write.record.layer not in workspace.layers:
        raise UserError(f"{write.record.layer} records cannot be written from here")
    require_authority(workspace, write)
    if write.new is None or write.action == "restored":
        return []
    refuse_credentials(write)
    idle_examples = vet_examples(write.old, write.new)
    similar = compare_with_others(workspace, write.old, write.new) if compare else []
    return [
        *similar,
        *scope_hints(workspace, write.old, write.new),
        *new_blind_spots(workspace, write.old, write.new),
        *idle_examples,
    ]


def apply_writes(writes: Sequence[Write]) -> None:
    for write in writes:
        write.apply()
    folders = {os.path.dirname(write.record.file) for write in writes}
    clear_leftovers(folders | {os.path.dirname(folder) for folder in folders})


def follow_up(workspace: Workspace, writes: Sequence[Write]) -> list[str]:
    """Log the writes, and refresh the cache and the companions. Returns hints.

    The writes are on disk already, so a failure here is only a hint.
    """
    if not writes:
        return []
    log_writes(workspace, writes)
    # Rebuilding now spares the next hook call the wait, if the files are old enough for their stamps to hold.
    if not workspace.lagging_cache():
        time.sleep(TICK_NS / 1e9)
        workspace.cache()
    return companions.refresh(workspace.root)
