"""Runs a rule's examples.

They are judged in a scratch folder, so the answer does not depend on what the repository holds today.
Nothing is ever executed. The folder has the rule's scope, and the files that the example acts on.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel

from pathrule.actions.action import LOOK, MODIFY, RUN
from pathrule.actions.calls import ToolCall, plan_call
from pathrule.base.errors import UserError
from pathrule.base.globs import ANY_DEPTH, translate
from pathrule.cache.trees import WorkTrees
from pathrule.gates.before_call import check_call
from pathrule.gates.confinement import ConfinedDisk
from pathrule.gates.example_steps import call_of, play
from pathrule.gates.planned_call import planned_call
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
    """Run the examples of the rules named, or of all rules that are not deprecated."""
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
        if example.steps:
            failures += _failing_steps(rule, example)
            continue
        skipped: list[str] = []
        action_texts = _action_texts(rule, example, skipped, overwrites=False)
        if example.breaks and not action_texts and example.operation is None:
            action_texts = _action_texts(rule, example, skipped, overwrites=True)
        if bool(action_texts) != example.breaks:
            shown = example.command or example.tool or f"{example.operation or 'write'} {example.path}"
            outcome = f"{action_texts[0]} fails a check" if action_texts else "no check fails"
            hints = skipped or [check.hint_for_miss(example.path) for check in rule.checks if example.path]
            if example.breaks and (hint := next(filter(None, hints), "")):
                outcome += f" ({hint.rstrip('.')})"
            expected = "breaks" if example.breaks else "keeps"
            message = f"`{shown}` is listed under `{expected}`, but {outcome}"
            failures.append(
                FailedExample(rule=rule.id, file=rule.file, example=shown, expected=expected, message=message)
            )
    return failures


def _failing_steps(rule: Record, example: Example) -> list[FailedExample]:
    """Under `breaks` the last step must break the rule. No other step may."""
    with tempfile.TemporaryDirectory() as scratch:
        root = os.path.realpath(scratch)
        for step in example.steps:
            single = Example(
                example.breaks, step.command, path=step.path if step.operation != "create" else ""
            )
            create_files(root, rule, single, call_of(replace(step, path=single.path), root))
        trees = _trial_trees(root, rule)
        outcomes = list(play(example.steps, root, trees))
    expected = "breaks" if example.breaks else "keeps"
    shown = "; ".join(
        step.command or (f"{step.operation or 'write'} {step.path}" if step.path else "stop")
        for step in example.steps
    )
    early = [each for found in (outcomes[:-1] if example.breaks else outcomes) for each in found]
    if not early and (outcomes[-1] or not example.breaks):
        return []
    outcome = f"{early[0].action_text} fails a check" if early else "no check fails at the last step"
    outcome += " before the last step" if early and example.breaks else ""
    message = f"`{shown}` is listed under `{expected}`, but {outcome}"
    return [FailedExample(rule=rule.id, file=rule.file, example=shown, expected=expected, message=message)]


def _trial_trees(root: str, rule: Record) -> WorkTrees:
    """The scratch folder as a work tree that has this rule alone, and in which every file is committed."""
    trees = WorkTrees.of(trial_cache(root, [replace(rule, status="stable")]))
    trees.at(root).assume_committed = True
    return trees


def is_text_taken_for_a_command(rule: Record, example: Example) -> bool:
    """Whether the example of a rule about files' text is a command that none of its checks looks at."""
    triggers = {trigger for check in rule.checks for trigger in check.triggers}
    has_a_use_for_commands = RUN in triggers or any(check.exempt_commands for check in rule.checks)
    if not example.command or has_a_use_for_commands or not any(check.reads_text for check in rule.checks):
        return False
    with tempfile.TemporaryDirectory() as scratch:
        root = os.path.realpath(scratch)
        call = ToolCall("", "", command=example.command)
        create_files(root, rule, example, call)
        return triggers.isdisjoint(
            each.operation for each in plan_call(call, root, ConfinedDisk(root)).actions
        )


def _action_texts(rule: Record, example: Example, skipped: list[str], *, overwrites: bool) -> list[str]:
    """How the example breaks the rule. What could not be checked is added to `skipped`.

    With `overwrites`, a file that it simply writes is there already.
    """
    with tempfile.TemporaryDirectory() as scratch:
        root = os.path.realpath(scratch)
        fields = {name: getattr(example, name) for name in ("command", "path", "operation", "text", "tool")}
        call = planned_call(root, **fields)
        create_files(root, rule, example, call)
        if not overwrites and example.operation in (None, "create"):
            clear_targets(root, call)
        trees = _trial_trees(root, rule)
        # A tool is tried in the scope. So is a command that should break the rule, if the root is not in it.
        in_scope = (
            scope_places(root, rule)[:1] if example.tool or (example.command and example.breaks) else []
        )
        for cwd in (root, *in_scope):
            verdict = check_call(call, plan_call(call, cwd, ConfinedDisk(root)), cwd, trees)
            skipped += verdict.skipped
            if violations := [each for each in verdict.violations if each.rule.id == rule.id]:
                return [
                    violation.action_text for violation in violations if cwd == root or not violation.in_file
                ]
        return []


_WILDCARDS = str.maketrans("*?", "xx")
_MOST_FILES = 200
_SAMPLE = "sample"


def create_files(root: str, rule: Record, example: Example, call: ToolCall) -> None:
    """Make each file that the example names, and a sample in each part of the rule's scope."""
    Path(root, ".git").touch()
    entered = _entered(root, example)
    _make(root, [os.path.join(root, example.path), *(os.path.join(folder, _SAMPLE) for folder in entered)])
    actions = plan_call(call, root, ConfinedDisk(root)).actions
    runs = [action for action in actions if action.operation == RUN and action.path]
    # A command acts on no operand that is missing, so its words have to stand in for its actions.
    words = [os.path.join(run.path, word) for run in runs for word in run.commands[0][1:] if word[:1] != "-"]
    folders = [path for path in scope_places(root, rule) if "." not in os.path.basename(path)]
    folders += [action.path for action in actions if action.operation == RUN]
    _make(
        root,
        [
            *(os.path.join(folder, _SAMPLE) for folder in folders),
            *scope_places(root, rule),
            *(os.path.join(root, path) for check in rule.checks for path in check.needed_files),
            *(action.path for action in actions if action.operation not in (RUN, LOOK)),
            *words,
        ],
    )


def clear_targets(root: str, call: ToolCall) -> None:
    """Take away the files that the call writes or touches without reading them, so that it creates them."""
    actions = plan_call(call, root, ConfinedDisk(root)).actions
    needed = {action.path for action in actions if action.operation not in (MODIFY, LOOK)}
    for action in actions:
        if action.path not in needed and _is_within(root, action.path):
            with suppress(OSError):
                os.unlink(action.path)


def scope_places(root: str, rule: Record) -> list[str]:
    """A path that each pattern of the scope covers."""
    patterns = [pattern for scope in rule.paths for pattern in translate(scope) if pattern]
    paths = ["/".join(part for part in pattern if part != ANY_DEPTH) for pattern in patterns]
    return [os.path.normpath(os.path.join(root, path.translate(_WILDCARDS))) for path in paths]


def _entered(root: str, example: Example) -> list[str]:
    words = example.command.replace(";", " ").replace("(", " ").split()
    return [os.path.join(root, folder) for word, folder in pairwise(words) if word in ("cd", "pushd")]


def _make(root: str, paths: Iterable[str]) -> None:
    """Make empty files where there is nothing yet, the deepest first, so that their parents are folders."""
    files = sorted({os.path.normpath(path.translate(_WILDCARDS)) for path in paths}, key=len, reverse=True)
    for file in files[:_MOST_FILES]:
        if _is_within(root, file):
            with suppress(OSError, ValueError):
                os.makedirs(os.path.dirname(file), exist_ok=True)
                Path(file).touch(exist_ok=False)


def _is_within(root: str, path: str) -> bool:
    return os.path.normpath(path).startswith(os.path.join(root, ""))
