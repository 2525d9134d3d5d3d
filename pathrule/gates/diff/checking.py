"""The diff gate: the rules that a diff breaks."""

from __future__ import annotations

from collections.abc import Sequence

from pathrule.base.contents import same_bytes
from pathrule.base.errors import UserError
from pathrule.base.git import GitError
from pathrule.base.places import git_folder
from pathrule.cache.reader import Cache
from pathrule.cache.trees import RepoPath, WorkTree, WorkTrees
from pathrule.checks.subjects import DIFF, Moment, SessionHistory
from pathrule.gates.diff import pushes, unjudged, waivers
from pathrule.gates.diff.commits import Messages
from pathrule.gates.diff.revisions import Comparison, Side
from pathrule.gates.diff.weakening import weakened_rules
from pathrule.gates.differences import Difference
from pathrule.gates.judge import Judge
from pathrule.gates.renames import pair_renames
from pathrule.gates.results import CheckResult, ReportedViolation, Waiver
from pathrule.gates.session.history import DiffHistory, is_work
from pathrule.gates.verdict import Violation
from pathrule.index.refresh import problems_in, trial_cache
from pathrule.records.model import Record
from pathrule.workspace import Workspace


def check_diff(
    workspace: Workspace,
    *,
    base: str | None = None,
    staged: bool = False,
    waive: Sequence[str] = (),
    message: str | None = None,
) -> CheckResult:
    """Judge the working tree, or what is staged, against HEAD or the merge base with `base`.

    `message` is that of the commit being made, as a commit-msg hook gets it. With `base` this is CI's gate,
    which heeds no waiver for a while.
    """
    if git_folder(workspace.root) is None:
        raise UserError(f"{workspace.root} is not a git repository, so there is no diff; try --command")
    cache = workspace.cache(thorough=True)
    notices, in_ci = [], base is not None
    try:
        if base is not None and pushes.is_missing_base(base):
            base, notice = pushes.base_of_push(workspace.root)
            notices.append(notice)
        comparison = Comparison.of(workspace.root, base=base, staged=staged)
        messages = Messages(comparison, message, has_base=base is not None)
        result = _judged(cache, comparison, messages, in_ci)
        result.waivers += waivers.in_message(message or "", "message")
        if staged:
            unstaged = Comparison.between(comparison.new, Side(workspace.root))
            _hold_to(
                [rule for rule, _ in weakened_rules(unstaged)], result, cache, comparison, messages, in_ci
            )
        if base is not None:
            weakened = list(weakened_rules(comparison))
            result.findings += [reported for _, reported in weakened]
            _hold_to([rule for rule, _ in weakened], result, cache, comparison, messages, in_ci)
            result.waivers += waivers.in_commits(workspace.root, comparison.old.tree)
    except GitError as error:
        raise UserError(str(error)) from None
    result.findings += _damaged_rules(workspace, cache)
    result.notices += [*notices, *cache.problems]
    idle = list(waivers.idle_for_a_while(workspace.root, result.waivers))
    if not in_ci:
        result.waivers += idle
    elif ignored := {each.rule for each in idle} & {each.rule for each in result.findings}:
        names = ", ".join(sorted(ignored))
        result.notices.append(
            f"with --base, `pathrule waive` does not lift {names}; add a Pathrule-Waive trailer."
        )
    return waivers.with_waivers(result, cache, waive)


def _judged(cache: Cache, comparison: Comparison, messages: Messages, in_ci: bool) -> CheckResult:
    tree = WorkTrees.of(cache).at(cache.root)
    places = [RepoPath(tree, path) for path in comparison.paths]
    guarded = {place.path: place for place in places if any(rule.guards_files for rule in place.records)}
    old, new = comparison.versions(list(guarded))
    differences = [
        Difference(place, old.get(path), new.get(path), committed=path in old)
        for path, place in guarded.items()
        if not same_bytes(old.get(path), new.get(path))
    ]
    pair_renames(differences)
    with Judge(guards_agent=False, heeds_waivers=not in_ci) as judge:
        violations = [violation for each in differences for violation in judge.change(each.change(None))]
        paths = list(comparison.paths)
        violations += judge_as_a_whole(tree, paths, DiffHistory(tree.root, paths, comparison.new.tree), judge)
        violations += messages.violations(tree, judge)
    notices = [
        *unjudged.exempt_changes(differences),
        *unjudged.within_submodules(cache, comparison.submodules),
        *unjudged.calls(places, has_messages=messages.are_given),
        *judge.notices,
    ]
    return CheckResult(
        findings=list(map(ReportedViolation.of, violations)),
        waivers=Waiver.of(judge.exemptions),
        notices=notices,
    )


def judge_as_a_whole(
    tree: WorkTree, paths: list[str], history: SessionHistory, judge: Judge
) -> list[Violation]:
    """Judge the checks that ask which files change together."""
    work = [place for path in paths if is_work(place := RepoPath(tree, path))]
    changed = {
        rule: [place.path for place in work if rule.covers(place.parts)] for rule in tree.moment_rules()
    }
    return judge.judge(
        [rule for rule in changed if changed[rule]],
        DIFF,
        lambda rule: Moment(DIFF, changed[rule][0], "a diff", lambda: changed[rule], history),
    )


def _damaged_rules(workspace: Workspace, cache: Cache) -> list[ReportedViolation]:
    """Return a finding for each fault that damages an enforced rule, which the diff may break unseen."""
    return [
        ReportedViolation(
            rule=problem.damaged_rule,
            title="An enforced rule is damaged",
            body=f"{problem.remedy}.",
            enforcement="strict",
            check="damaged",
            path=workspace.shown(problem.file),
            line=problem.line or None,
            message=problem.message,
        )
        for problem in problems_in(cache)
        if problem.damaged_rule
    ]


def _hold_to(
    rules: list[Record],
    result: CheckResult,
    cache: Cache,
    comparison: Comparison,
    messages: Messages,
    in_ci: bool,
) -> None:
    """Also judge the diff by rules as they were, before the working tree weakened them."""
    if rules:
        earlier = trial_cache(cache.root, rules, ignores_case=cache.ignores_case)
        violations = result.findings + _judged(earlier, comparison, messages, in_ci).findings
        result.findings = list({violation.message: violation for violation in violations}.values())
