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
from pathrule.operations.vetting.duplicates import compare_with_others
from pathrule.operations.vetting.scope_hints import scope_hints
from pathrule.records.credentials import refuse_credentials
from pathrule.records.files import clear_leftovers
from pathrule.records.model import Record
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
    refuse_failing_examples(write.new)
    similar = compare_with_others(workspace, write.old, write.new) if compare else []
    return similar + scope_hints(workspace, write.old, write.new)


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
    time.sleep(TICK_NS / 1e9)
    workspace.cache()
    return companions.refresh(workspace.root)


def refuse_failing_examples(rule: Record) -> None:
    """Raise UserError if a rule does not do what its own examples say.

    A rule can always be deprecated, even one whose examples have stopped holding.
    """
    if not rule.examples or rule.status == "deprecated":
        return
    from pathrule.gates.examples import failing_examples

    if failures := failing_examples(rule):
        if rule.type != "rule":
            raise UserError(f"examples are tried against checks, and a {rule.type} has none; make it a rule")
        causes = "; ".join(failure.message for failure in failures)
        raise UserError(f"the examples of rule {rule.id} fail: {causes}. Correct the checks or the examples")
