"""Adds to an import the checks that its new text suggests."""

from __future__ import annotations

from pathrule.enforcing.directives import list_directives
from pathrule.enforcing.drafting.plain import plain_candidates
from pathrule.enforcing.proving import prove, save_drafts
from pathrule.importing.report import ImportReport, Suggestion
from pathrule.importing.saving.tracking import was_moved
from pathrule.workspace import Workspace


def suggest_checks(workspace: Workspace, report: ImportReport) -> None:
    """Draft the plain cases in the files that an import wrote records for, and list them in its report."""
    inventory = list_directives(workspace)
    written = [each for each in report.records if each.outcome in ("created", "updated") and each.sources]
    ids = {each.id for each in written}
    files = {file for each in written for file in each.sources}
    files |= {
        workspace.shown(record.file) for record in inventory.records if record.id in ids and was_moved(record)
    }
    directives = (each for each in inventory.directives if not files.isdisjoint((each.file, *each.copies)))
    proofs = prove(workspace, plain_candidates(directives, inventory.tree), commits=0)
    known = {record.id for record in inventory.records}
    for proof in save_drafts(workspace, proofs, dry_run=report.dry_run):
        if proof.draft and proof.draft.id not in known:
            known.add(proof.draft.id)
            reason = f"a check could enforce this line of {proof.directive.file}: {proof.directive.text}"
            report.suggestions.append(
                Suggestion(id=proof.draft.id, kind="check", paths=list(proof.draft.paths), reason=reason)
            )
    report.enforced_rules = sum(bool(each.checks) and each.status == "stable" for each in inventory.records)
