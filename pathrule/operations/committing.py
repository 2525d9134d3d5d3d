"""The one way in which records get written: every write is vetted before, and followed up after."""

from __future__ import annotations

import os
from collections.abc import Sequence

from pathrule.errors import UserError
from pathrule.operations import companions
from pathrule.operations.activity import log_writes
from pathrule.operations.vetting.authority import require_authority
from pathrule.operations.vetting.credentials import refuse_credentials
from pathrule.operations.vetting.duplicates import compare_with_others
from pathrule.operations.vetting.examples import refuse_failing_examples
from pathrule.operations.vetting.scope_hints import scope_hints
from pathrule.operations.workspace import Workspace
from pathrule.records.files import clear_leftovers
from pathrule.records.store import Write


def commit(workspace: Workspace, writes: Sequence[Write], *, compare: bool = True) -> list[str]:
    """Apply the writes, or none if one is refused, and return hints for the writer.

    Call it within the `workspace.store.locked()` in which they were worked out. `compare` looks for
    duplicates, which reads the whole store for each write: a bulk import turns it off.
    """
    with workspace.store.locked():
        hints = [hint for write in writes for hint in before_write(workspace, write, compare=compare)]
        for write in writes:
            write.apply()
        folders = {os.path.dirname(write.record.file) for write in writes}
        clear_leftovers(folders | {os.path.dirname(folder) for folder in folders})
    return hints + after_writes(workspace, writes)


def before_write(workspace: Workspace, write: Write, *, compare: bool = True) -> list[str]:
    """Raises UserError to refuse the write. Otherwise returns hints. It changes nothing."""
    if write.record.layer not in workspace.layers:
        raise UserError(f"{write.record.layer} records cannot be written from here")
    require_authority(workspace, write)
    if write.new is None or write.action == "restored":
        return []
    refuse_credentials(write)
    refuse_failing_examples(write.new)
    similar = compare_with_others(workspace, write.old, write.new) if compare else []
    return similar + scope_hints(workspace, write.old, write.new)


def after_writes(workspace: Workspace, writes: Sequence[Write]) -> list[str]:
    """The writes are on disk, so a failure here is only a hint."""
    if not writes:
        return []
    log_writes(workspace, writes)
    # Rebuilding now spares the next hook call the wait.
    workspace.cache()
    return companions.refresh(workspace.root)
