"""Drafts, proves and saves rules for a repository's directives, and reports on them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from pathrule.enforcing.directives import Directive, Inventory, list_directives
from pathrule.enforcing.drafting.plain import plain_candidates
from pathrule.enforcing.proving import Proof, proposed_level, prove, save_drafts
from pathrule.enforcing.report import EnforceReport, FailedDraft, ListedDirective, WaitingDraft
from pathrule.records.model import Record
from pathrule.records.provenance import cited_directives
from pathrule.replay.report import Progress, RuleReplay, no_progress
from pathrule.replay.run import USUAL_COMMITS, replay_rules
from pathrule.workspace import Workspace


def enforce(
    workspace: Workspace,
    *,
    model: str | None = None,
    announce: Callable[[str], None] = lambda text: None,
    dry_run: bool = False,
    commits: int = USUAL_COMMITS,
    progress: Progress = no_progress,
) -> EnforceReport:
    """Save a draft for each plain case that is proved. It approves nothing.

    The `model` of that name then drafts the rest, once `announce` has been told what it is sent.
    """
    inventory = list_directives(workspace)
    candidates = plain_candidates(inventory.directives, inventory.tree)
    proofs = prove(workspace, candidates, commits=commits, progress=progress)
    proofs = save_drafts(workspace, proofs, dry_run=dry_run)
    model_failure = None
    if model is not None:
        from pathrule.enforcing.asking.run import draft_with_model  # Its HTTP client is slow to load.

        rest = replace(inventory, directives=with_proofs(inventory.directives, proofs))
        asked = draft_with_model(
            workspace, rest, model, announce, commits=commits, dry_run=dry_run, progress=progress
        )
        proofs = list({proof.directive.key: proof for proof in (*proofs, *asked.proofs)}.values())
        model_failure = asked.failure or None
    report = _report(inventory, proofs, dry_run)
    report.model_failure = model_failure
    if commits:
        _replay_earlier(workspace, inventory, report, commits, progress)
    return report


def with_proofs(directives: Sequence[Directive], proofs: Sequence[Proof]) -> list[Directive]:
    """The directives, each with the rule that its saved proof gave it."""
    rules = {proof.directive.key: proof.draft for proof in proofs}
    return [each.checked_by(rule) if (rule := rules.get(each.key)) else each for each in directives]


def _report(inventory: Inventory, proofs: Sequence[Proof], dry_run: bool) -> EnforceReport:
    directives = with_proofs(inventory.directives, proofs)
    earlier = {record.id: record for record in inventory.records}
    new = {proof.draft.id: proof for proof in proofs if proof.draft and proof.draft.id not in earlier}
    drafts: dict[str, WaitingDraft] = {}
    for each in directives:
        if each.state == "draft" and each.rule and each.rule not in drafts:
            proof = new.get(each.rule)
            rule = proof.draft if proof else earlier[each.rule]
            # Approving a draft that supersedes a rule lifts that rule, which is left to `pathrule edit`.
            if rule and cited_directives(rule) and not rule.supersedes:
                drafts[rule.id] = _waiting(rule, each, proof)
    return EnforceReport(
        dry_run=dry_run,
        directives=[ListedDirective(**vars(each), rejected=each.is_rejected) for each in directives],
        drafts=list(drafts.values()),
        failures=[
            FailedDraft(**vars(each.directive), faults=list(each.faults)) for each in proofs if each.faults
        ],
        notices=inventory.notices,
    )


def _waiting(rule: Record, directive: Directive, proof: Proof | None) -> WaitingDraft:
    return WaitingDraft(
        id=rule.id,
        layer=rule.layer,
        version=rule.version,
        new=proof is not None,
        quote=rule.body,
        file=directive.file,
        line=directive.line,
        paths=list(rule.paths),
        exclude=list(rule.exclude),
        checks=[check.render() for check in rule.checks],
        proposed=rule.enforcement,
        replay=proof.replay if proof else None,
    )


def _replay_earlier(
    workspace: Workspace, inventory: Inventory, report: EnforceReport, commits: int, progress: Progress
) -> None:
    """Replay the drafts of earlier runs, since they or history may have changed."""
    waiting = {draft.id: draft for draft in report.drafts if not draft.new}
    rules = [rule for rule in inventory.records if rule.id in waiting]
    replays: list[RuleReplay] = (
        replay_rules(workspace, rules, commits=commits, progress=progress).rules if rules else []
    )
    for replay in replays:
        draft = waiting[replay.id]
        draft.replay = replay
        draft.proposed = proposed_level(draft.proposed, replay)
