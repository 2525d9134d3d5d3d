"""Checks of the records, and of what is made from them."""

from collections.abc import Iterator

from pathrule.base.checkout import missing_records
from pathrule.base.places import STORE
from pathrule.cache.reader import Cache
from pathrule.delivery.start import nested_stores
from pathrule.index.refresh import problems_in
from pathrule.operations.companions import plan_by_config
from pathrule.operations.vetting.blind_spots import blind_spots
from pathrule.operations.vetting.scope_hints import deeper_namesakes, nested_trees
from pathrule.packs.drift import find_drift
from pathrule.records.config import FORMAT, newer_format, old_version
from pathrule.records.model import Problem
from pathrule.setup.doctor.findings import Diagnosis, Kind, Remark
from pathrule.workspace import Workspace


def faults(workspace: Workspace, cache: Cache) -> Iterator[Diagnosis]:
    if missing := missing_records(workspace.root):
        yield Diagnosis(kind="missing-records", message=missing.message, remedy=missing.remedy)
    kinds: dict[Problem, Kind] = {
        newer_format(workspace.root, workspace.config): "newer-format",
        old_version(workspace.root, workspace.config): "old-version",
    }
    for problem in problems_in(cache):
        place = workspace.shown(problem.file) + (f":{problem.line}" if problem.line else "")
        yield Diagnosis(
            kind=kinds.get(problem, "broken-record"),
            message=f"{place}: {problem.message}",
            remedy=problem.remedy,
        )


def nested(workspace: Workspace) -> Iterator[Diagnosis]:
    for folder in nested_stores(workspace.root):
        yield Diagnosis(
            kind="nested-store",
            message=f"{folder}/{STORE} is ignored: a repository has one store, at its root",
            remedy=f"Move its records into {STORE}/, with paths that start at the root",
        )


def narrow_scopes(workspace: Workspace, cache: Cache) -> Iterator[Diagnosis]:
    for rule in cache.entries():
        for hint in deeper_namesakes(workspace, rule) if rule.binding else ():
            yield Diagnosis(
                kind="narrow-scope",
                message=f"in rule {rule.id}, {hint}",
                remedy=f"Change `paths` in {workspace.shown(rule.file)}, or add the deeper one to `exclude`",
            )
        for hint in nested_trees(workspace, rule) if rule.binding else ():
            remedy = "Add the rule to that work tree's own records, with paths from its root"
            yield Remark(kind="nested-tree", message=f"in rule {rule.id}, {hint}", remedy=remedy)


def ineffective_records(workspace: Workspace, cache: Cache) -> Iterator[Diagnosis]:
    for record in cache.entries():
        for flaw in blind_spots(workspace, record) if record.in_force else ():
            yield Remark(
                kind="blind-spot",
                message=f"in {record.type} {record.id}, {flaw}",
                remedy=f"Correct {workspace.shown(record.file)}",
            )


def drifted_packs(workspace: Workspace) -> Iterator[Diagnosis]:
    drift = find_drift(workspace)
    for message, remedy, is_fault in drift.loose_ends:
        if is_fault:
            yield Diagnosis(kind="broken-record", message=message, remedy=remedy)
        else:
            yield Remark(kind="outdated", message=message, remedy=remedy)
    for rule in drift.weakened:
        yield Remark(kind="pack-weakened", message=str(rule), remedy=rule.remedy)


def stale_companions(workspace: Workspace) -> Iterator[Diagnosis]:
    if workspace.config.format > FORMAT:
        return
    plan = plan_by_config(workspace.root, workspace.config.companions)
    for obstacle in plan.obstacles:
        yield Diagnosis(kind="stale-companions", message=obstacle, remedy="Then run `pathrule sync`")
    if plan.edits:
        others = f" (and {len(plan.edits) - 1:,} more)" if len(plan.edits) > 1 else ""
        message = f"{min(plan.edits)}{others} is out of step with the records"
        yield Diagnosis(kind="stale-companions", message=message, remedy="Run `pathrule sync`, and commit")
    for warning in plan.warnings:
        yield Remark(kind="stale-companions", message=warning, remedy="Change that, then run `pathrule sync`")
