"""Proves candidate rules, and saves the proved ones as drafts that cite their sentence."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from pathrule.base.errors import UserError
from pathrule.enforcing.directives import Directive
from pathrule.gates.examples import failing_examples
from pathrule.importing.suggestions import TAG
from pathrule.operations.saving import apply_writes, follow_up, vet
from pathrule.records.layout import RecordFile
from pathrule.records.model import Bundle, Enforcement, Record
from pathrule.records.provenance import cited_directives, text_digest
from pathrule.records.reader import load_record, parse_record, tidy_body
from pathrule.replay.report import Progress, RuleReplay, no_progress
from pathrule.replay.run import USUAL_COMMITS, replay_rules
from pathrule.workspace import Workspace

KEYS = ("title", "paths", "exclude", "enforcement", "checks", "examples")


@dataclass(frozen=True)
class Candidate:
    """A rule that is proposed for a directive."""

    directive: Directive
    header: Mapping[str, object]
    """The `KEYS` of a rule's header, as plain JSON. By default it is strict, in the directive's scope."""


@dataclass(frozen=True)
class Proof:
    """A draft that can be saved, or else what is wrong with the candidate."""

    directive: Directive
    draft: Record | None = None
    faults: tuple[str, ...] = ()
    replay: RuleReplay | None = None


def prove(
    workspace: Workspace,
    candidates: Iterable[Candidate],
    *,
    commits: int = USUAL_COMMITS,
    progress: Progress = no_progress,
) -> list[Proof]:
    """One proof for each candidate, in order. It changes nothing, and reads history once for them all.

    A candidate must load, catch its `breaks` and pass its `keeps`. With `commits` it is then replayed, and
    becomes advisory if it would have blocked one.
    """
    ids = workspace.store.ids()
    proofs = []
    for candidate in candidates:
        draft, faults = _loaded(candidate)
        if draft and not faults:
            draft = replace(draft, id=ids.for_title(draft.title, "rule"))
            faults = _example_faults(draft) or _refusal(workspace, draft)
        proofs.append(Proof(candidate.directive, None if faults else draft, tuple(faults)))
    drafts = [proof.draft for proof in proofs if proof.draft]
    if not drafts or not commits:
        return proofs
    report = replay_rules(workspace, drafts, commits=commits, progress=progress)
    replays = {each.id: each for each in report.rules}
    return [_replayed(proof, replays) for proof in proofs]


def save_drafts(workspace: Workspace, proofs: Sequence[Proof], *, dry_run: bool = False) -> list[Proof]:
    """Save the proved drafts, and return each proof with its rule as it is now on disk.

    A directive that has a rule keeps it. Directives that come to the same checks share one rule.
    """
    with workspace.store.locked():
        rules = [rule for file in workspace.files() if (rule := load_record(file)[0]) and rule.checks]
        ids, new, chosen = workspace.store.ids(), dict[str, Record](), []
        for proof in proofs:
            rule = proof.draft and rule_like(proof.draft, [*rules, *new.values()])
            if proof.draft and rule is None:
                rule = replace(proof.draft, id=ids.for_title(proof.draft.title, "rule"))
                new[rule.id] = rule
            elif proof.draft and rule and rule.id in new:
                added = (source for source in proof.draft.sources if source not in rule.sources)
                new[rule.id] = replace(rule, sources=(*rule.sources, *added))
            chosen.append(rule)
        writes = workspace.store.creation([Bundle(rule) for rule in new.values()])
        for write in writes:
            vet(workspace, write, compare=False)
        if not dry_run:
            apply_writes(writes)
            follow_up(workspace, writes)
    saved = {write.record.id: write.record for write in writes}
    return [
        replace(proof, draft=rule and saved.get(rule.id, rule))
        for proof, rule in zip(proofs, chosen, strict=True)
    ]


def rule_like(draft: Record, rules: Iterable[Record]) -> Record | None:
    """The rule that cites a draft's directive or stops as much in its scope, even a deprecated one."""
    for rule in rules:
        is_same = (rule.paths, rule.exclude) == (draft.paths, draft.exclude) and all(
            check.is_kept_by([each for each in rule.checks if each.kind == check.kind])
            for check in draft.checks
        )
        is_cited = not set(cited_directives(draft)).isdisjoint(cited_directives(rule))
        if is_cited or (is_same and rule.layer in ("team", draft.layer)):
            return rule
    return None


def citing(rule: Record, directive: Directive) -> Record:
    """The rule with the directive's words as its body, and the directive's files as its sources."""
    body = tidy_body(directive.quote or directive.text)
    citation = {"directive": directive.key, "digest": text_digest(body)}
    sources = tuple({"resource": file, **citation} for file in (directive.file, *directive.copies))
    return replace(rule, body=body, sources=sources)


def proposed_level(written: Enforcement, replay: RuleReplay) -> Enforcement:
    """The level to approve a draft at: its own, or advisory if it would have blocked a past commit."""
    return "advisory" if replay.commits else written


def _loaded(candidate: Candidate) -> tuple[Record | None, list[str]]:
    directive, given = candidate.directive, candidate.header
    if unknown := sorted(map(str, set(given) - set(KEYS))):
        return None, [f"a draft cannot have `{unknown[0][:80]}`; use only {', '.join(KEYS)}"]
    usual = {"title": directive.text, "paths": directive.paths, "exclude": directive.exclude}
    header = {**usual, "enforcement": "strict", **given, "type": "rule", "status": "draft", "tags": [TAG]}
    lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in header.items())
    file = RecordFile("draft.md", "draft", "rule", directive.layer)
    rule, problems = parse_record(f"---\n{lines}---\n".encode(errors="replace"), file)
    faults = [f"{problem.message}. {problem.remedy}" for problem in problems]
    if rule and not faults:
        faults = [flaw for check in rule.checks for flaw in check.flaws()]
        faults += [] if rule.checks else ["it has no check"]
    return rule and citing(replace(rule, file="", version=""), directive), faults


def _example_faults(draft: Record) -> list[str]:
    if missing := {"breaks", "keeps"} - {"breaks" if each.breaks else "keeps" for each in draft.examples}:
        return [f"it has no example under `{outcome}`" for outcome in sorted(missing)]
    return [failure.message for failure in failing_examples(draft)]


def _refusal(workspace: Workspace, draft: Record) -> list[str]:
    """Why the store would refuse the draft, such as for a credential in it."""
    try:
        vet(workspace, workspace.store.creation([Bundle(draft)])[0], compare=False)
    except UserError as error:
        return [str(error)]
    return []


def _replayed(proof: Proof, replays: Mapping[str, RuleReplay]) -> Proof:
    if proof.draft is None:
        return proof
    replay = replays[proof.draft.id]
    draft = replace(proof.draft, enforcement=proposed_level(proof.draft.enforcement, replay))
    return replace(proof, draft=draft, replay=replay)
