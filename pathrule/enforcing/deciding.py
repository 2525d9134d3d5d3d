"""Approves or rejects a draft, as it was shown."""

from __future__ import annotations

from dataclasses import replace

from pathrule.enforcing.report import ShownDraft
from pathrule.operations.record_views import WriteResult
from pathrule.operations.revising import verified
from pathrule.operations.writing import current_record, remove_record, save_change
from pathrule.records.model import Enforcement
from pathrule.workspace import Workspace


def approve(workspace: Workspace, draft: ShownDraft, enforcement: Enforcement) -> WriteResult:
    """Put a draft in force. Raises StaleVersion if it has changed since it was listed."""
    with workspace.store.locked():
        old = current_record(workspace, draft.id, draft.layer, draft.version)
        return save_change(
            workspace, old, verified(workspace, replace(old, status="stable", enforcement=enforcement))
        )


def reject(workspace: Workspace, draft: ShownDraft) -> WriteResult:
    """Remove a draft, which keeps it from being drafted again. Raises StaleVersion."""
    return remove_record(workspace, draft.id, draft.layer, draft.version)
