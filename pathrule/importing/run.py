"""Imports instruction files or another store, and tells what there is to import."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.cache.record import CachedRecord
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.moving import plan_move, remove_files
from pathrule.importing.report import ImportedRecord, ImportReport, KeptFile
from pathrule.importing.saving import tracking
from pathrule.importing.saving.plan import ImportPlan
from pathrule.importing.saving.reconciling import Reconciler
from pathrule.importing.saving.store_drafts import save_as_they_are
from pathrule.importing.selection import Selection, instructions_among_notes, is_about_instructions, select
from pathrule.importing.stores import read_store
from pathrule.importing.suggestions import suggest
from pathrule.workspace import Workspace


def import_records(
    workspace: Workspace, typed: str | None = None, *, dry_run: bool = False, move: bool = False
) -> ImportReport:
    """Import a store or the instruction files at a path. Without one, all in the repository."""
    path = None if typed is None else Path(os.path.abspath(Path(workspace.cwd, typed)))
    if path and not os.path.lexists(path):
        raise UserError(f"there is no file or folder {typed}")
    store = None
    if path and not is_about_instructions(workspace, path):
        taken = instructions_among_notes(workspace, path)
        store = read_store(path, workspace.root, taken)
        if store and not taken:
            if move:
                raise UserError("--move removes only instruction files; import this store without it")
            return import_store(workspace, store, dry_run=dry_run)
    with workspace.store.locked():
        plan = ImportPlan(workspace)
        selection = select(workspace, path, plan.existing)
        plan.notes += [note for note in selection.found.notes if selection.includes(note.file)]
        reconciler = Reconciler(plan, selection.found, selection.includes)
        reconciler.run()
        if store:
            _save_store(plan, store)
        suggestions = suggest(plan, reconciler.written, selection.tree)
        report = plan.finish(dry_run)
        report.suggestions = suggestions
        if move:
            _move(plan, selection, report)
    return report


def import_store(workspace: Workspace, store: ImportedDrafts, *, dry_run: bool = False) -> ImportReport:
    with workspace.store.locked():
        plan = ImportPlan(workspace)
        _save_store(plan, store)
        return plan.finish(dry_run)


def changed_sources(workspace: Workspace, entries: Iterable[CachedRecord]) -> list[ImportedRecord]:
    """Those records that are out of step with their instruction files, each with what an import would do."""
    if not (sourced := {entry.file for entry in entries if entry.has_sources}):
        return []
    plan = ImportPlan(workspace, only=sourced)
    if any(map(tracking.followed, plan.existing)):
        selection = select(workspace, None, plan.existing)
        Reconciler(plan, selection.found, selection.includes).run()
    return [record for record in plan.records if record.outcome not in ("created", "unchanged")]


def _save_store(plan: ImportPlan, store: ImportedDrafts) -> None:
    plan.notes += store.notes
    save_as_they_are(plan, store.drafts)


def _move(plan: ImportPlan, selection: Selection, report: ImportReport) -> None:
    """Remove the imported sources that git can bring back.

    The records are detached first, so that a crash between the two steps loses nothing.
    """
    move = plan_move(selection.tree, selection.found.sources, plan.unsaved, selection.includes)
    report.removed_files = move.files
    report.kept_files = [KeptFile(file=file, reason=reason) for file, reason in sorted(move.kept.items())]
    if report.dry_run or not move.sources:
        return
    detaching = ImportPlan(plan.workspace)
    order = tracking.order_in_sources(draft.record for draft in selection.found.drafts)
    for record in detaching.existing:
        new = tracking.detached(record, move.sources, order.get(tracking.remembered(record).get("digest"), 0))
        if record.layer != "global" and new != record:
            detaching.update(record, new)
    detaching.finish(dry_run=False)
    remove_files(selection.tree.root, move.files)
