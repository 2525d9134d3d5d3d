"""Runs a rule's examples.

They are judged in a scratch folder, so the answer does not depend on what the repository holds today.
Nothing is ever executed. The folder has the rule's scope, and the files that the example acts on.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from pathrule.actions.calls import plan_call
from pathrule.base.errors import UserError
from pathrule.cache.trees import WorkTrees
from pathrule.gates.before_call import check_call
from pathrule.gates.confinement import ConfinedDisk
from pathrule.gates.dry_run import planned_call
from pathrule.gates.example_files import clear_targets, create_files, scope_places
from pathrule.index.refresh import trial_cache
from pathrule.records.model import Example, Record
from pathrule.records.reader import load_record
from pathrule.workspace import Workspace, file_of_entry


class FailedExample(BaseModel):
    rule: str
    file: str
    example: str
    expected: str
    """`breaks` or `keeps`."""
    message: str


class ExampleResults(BaseModel):
    rules: int
    examples: int
    findings: list[FailedExample]
    untested: list[str]
    """The rules that have checks but no examples."""
    notices: list[str]


def run_examples(workspace: Workspace, ids: Sequence[str] = ()) -> ExampleResults:
    """Those of the rules named, or of all rules that are not deprecated."""
    cache = workspace.cache(thorough=True)
    for rule_id in ids:
        if not any(entry.type == "rule" for entry in cache.by_id(rule_id)):
            raise UserError(f"there is no rule '{rule_id}'; `pathrule list --type rule` shows them")
    entries = [entry for rule_id in ids for entry in cache.by_id(rule_id)] or [
        entry for entry in cache.entries() if entry.status != "deprecated"
    ]
    files = [file_of_entry(entry) for entry in entries if entry.type == "rule"]
    rules = [rule for file in files if (rule := load_record(file)[0])]
    failures = [failure for rule in rules for failure in failing_examples(rule)]
    return ExampleResults(
        rules=sum(bool(rule.examples) for rule in rules),
        examples=sum(len(rule.examples) for rule in rules),
        findings=[each.model_copy(update={"file": workspace.shown(each.file)}) for each in failures],
        untested=[rule.id for rule in rules if rule.checks and not rule.examples],
        notices=cache.problems,
    )


def failing_examples(rule: Record) -> list[FailedExample]:
    failures = []
    for example in rule.examples:
        deeds = _deeds(rule, example, overwrites=False)
        if example.breaks and not deeds and example.operation is None:
            deeds = _deeds(rule, example, overwrites=True)
        if bool(deeds) != example.breaks:
            shown = example.command or example.tool or f"{example.operation or 'write'} {example.path}"
            outcome = f"{deeds[0]} fails a check" if deeds else "no check fails"
            expected = "breaks" if example.breaks else "keeps"
            message = f"`{shown}` is listed under `{expected}`, but {outcome}"
            failures.append(
                FailedExample(rule=rule.id, file=rule.file, example=shown, expected=expected, message=message)
            )
    return failures


def _deeds(rule: Record, example: Example, *, overwrites: bool) -> list[str]:
    """How the example breaks the rule. With `overwrites`, a file that it simply writes is there already."""
    with tempfile.TemporaryDirectory() as scratch:
        root = os.path.realpath(scratch)
        fields = {name: getattr(example, name) for name in ("command", "path", "operation", "text", "tool")}
        call = planned_call(root, **fields)
        create_files(root, rule, example, call)
        if not overwrites and example.operation in (None, "create"):
            clear_targets(root, call)
        trees = WorkTrees.of(trial_cache(root, [replace(rule, status="stable")]))
        trees.at(root).assume_committed = True
        # A tool is tried in the scope. So is a command that should break the rule, if the root is not in it.
        in_scope = (
            scope_places(root, rule)[:1] if example.tool or (example.command and example.breaks) else []
        )
        for cwd in (root, *in_scope):
            if findings := check_call(call, plan_call(call, cwd, ConfinedDisk(root)), cwd, trees).violations:
                return [finding.action_text for finding in findings if cwd == root or not finding.in_file]
        return []
