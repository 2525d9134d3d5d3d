"""Imports instruction files or another store, and tells what there is to import."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.cache.record import CachedRecord
from pathrule.importing import tracking
from pathrule.importing.choosing import Choice, choose, instructions_among_notes, is_about_instructions
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.moving import plan_move, remove_files
from pathrule.importing.other_stores import save_as_they_are
from pathrule.importing.plan import ImportPlan
from pathrule.importing.reconciling import Reconciler
from pathrule.importing.report import ImportedRecord, ImportReport, KeptFile
from pathrule.importing.stores import read_store
from pathrule.importing.suggesting import suggest
from pathrule.workspace import Workspace


def import_records(
    workspace: Workspace, typed: str | None = None, *, dry_run: bool = False, move: bool = False
) -> ImportReport:
    """Without a path, every instruction file of the repository."""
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
        choice = choose(workspace, path, plan.existing)
        plan.notes += [note for note in choice.found.notes if choice.includes(note.file)]
        reconciler = Reconciler(plan, choice.found, choice.includes)
        reconciler.run()
        if store:
            _save_store(plan, store)
        suggestions = suggest(plan, reconciler.written, choice.tree)
        report = plan.finish(dry_run)
        report.suggestions = suggestions
        if move:
            _move(plan, choice, report)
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
        choice = choose(workspace, None, plan.existing)
        Reconciler(plan, choice.found, choice.includes).run()
    return [record for record in plan.records if record.outcome not in ("created", "unchanged")]


def _save_store(plan: ImportPlan, store: ImportedDrafts) -> None:
    plan.notes += store.notes
    save_as_they_are(plan, store.drafts)


def _move(plan: ImportPlan, choice: Choice, report: ImportReport) -> None:
    """The records let go of a source before it is removed, so that a crash between the two loses nothing."""
    move = plan_move(choice.tree, choice.found.sources, plan.unsaved, choice.includes)
    report.removed_files = move.files
    report.kept_files = [KeptFile(file=file, reason=reason) for file, reason in sorted(move.kept.items())]
    if report.dry_run or not move.sources:
        return
    farewell = ImportPlan(plan.workspace)
    for record in farewell.existing:
        if record.layer != "global" and (new := tracking.detached(record, move.sources)) != record:
            farewell.update(record, new)
    farewell.finish(dry_run=False)
    remove_files(choice.tree.root, move.files)
