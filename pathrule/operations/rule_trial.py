"""Tries one rule by itself on this work tree, whether or not it is saved or in force. Nothing is run."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pathrule.actions.calls import plan_call
from pathrule.base.errors import UserError
from pathrule.cache.trees import WorkTrees
from pathrule.checks.moments import MomentCheck
from pathrule.gates.before_call import check_call
from pathrule.gates.examples import failing_examples
from pathrule.gates.planned_call import planned_call
from pathrule.gates.verdict import Verdict
from pathrule.index.refresh import trial_cache
from pathrule.operations.vetting.blind_spots import blind_spots
from pathrule.operations.vetting.scope_hints import scope_gaps
from pathrule.records.model import WHOLE_REPOSITORY, Record
from pathrule.replay.report import ReplayReport
from pathrule.replay.run import replay_rules
from pathrule.workspace import Workspace


@dataclass(frozen=True)
class CallTrial:
    """What a rule makes of one call."""

    breaches: list[str]
    """Each is worded like "deleting gen/api.ts"."""
    notices: list[str]


@dataclass(frozen=True)
class RuleTrial:
    """All that trying a rule has shown. None stands for what was not asked for."""

    command: CallTrial | None
    write: CallTrial | None
    examples: int
    failures: list[str]
    """Of its examples."""
    flaws: list[str]
    """Why a check may never fire, or the scope may cover less than was meant."""
    replay: ReplayReport | None


def try_rule(
    workspace: Workspace,
    rule: Record,
    *,
    command: str = "",
    path: str = "",
    text: str = "",
    replay: bool = False,
) -> RuleTrial:
    """Run a rule's examples, and judge a command and the writing of `text` to `path`, if those are given."""
    if "\0" in path or (text and not path):
        raise UserError("name the file that the text is written to")
    rule = _in_force(rule)
    return RuleTrial(
        command=_try_call(workspace, rule, command=command) if command else None,
        write=_try_call(workspace, rule, path=path, text=text) if path else None,
        examples=len(rule.examples),
        failures=list(example_failures(rule).values()),
        flaws=scope_gaps(workspace, rule) + blind_spots(workspace, rule),
        replay=replay_rule(workspace, rule) if replay else None,
    )


def replay_rule(workspace: Workspace, rule: Record) -> ReplayReport:
    """Report what the rule would have stopped in the latest commits. It can take seconds."""
    return replay_rules(workspace, [_in_force(rule)])


def example_failures(rule: Record) -> dict[int, str]:
    """Why each example that does not hold fails, by its position."""
    return {
        at: failure.message
        for at, example in enumerate(rule.examples)
        for failure in failing_examples(replace(rule, examples=(example,)))
    }


def _try_call(
    workspace: Workspace, rule: Record, *, command: str = "", path: str = "", text: str = ""
) -> CallTrial:
    root = workspace.root
    call = planned_call(root, command=command, path=path, operation=None, text=text, tool="")
    plan = plan_call(call, root)

    def judged(rule: Record) -> tuple[Verdict, list[str]]:
        trees = WorkTrees.of(trial_cache(root, [rule], ignores_case=workspace.cache().ignores_case))
        verdict = check_call(call, plan, root, trees)
        return verdict, [each.action_text for each in verdict.violations if each.rule.id == rule.id]

    verdict, breaches = judged(rule)
    notices = [*verdict.notices, *verdict.skipped]
    notices += [
        f"an exception spares it: {each.reason or each.source}"
        for each in verdict.exemptions
        if each.violations
    ]
    if not breaches and judged(replace(rule, paths=(WHOLE_REPOSITORY,), exclude=()))[1]:
        start = ". A command starts at the root, unless it begins with `cd FOLDER &&`" if command else ""
        notices.append(f"it lies outside the paths that the rule applies to{start}")
    if plan.opaque:
        notices.append("not all that it writes can be told in advance; the hook checks that after it ran")
    if kinds := dict.fromkeys(check.kind for check in rule.checks if isinstance(check, MomentCheck)):
        notices.append(f"{', '.join(kinds)} depends on a whole session; try it with an example of steps")
    return CallTrial(list(dict.fromkeys(breaches)), notices)


def _in_force(rule: Record) -> Record:
    if not rule.checks:
        raise UserError("the rule has no check, so it stops nothing")
    return replace(rule, id=rule.id or "this-rule", status="stable", file=rule.file or "its form")
