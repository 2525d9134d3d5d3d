"""The written rules and how far each is enforced, the decision on a draft, and the exceptions in force."""

from __future__ import annotations

from typing import get_args

from pathrule.base.errors import UserError
from pathrule.enforcing import deciding
from pathrule.enforcing.directives import State
from pathrule.enforcing.overview import written_rules
from pathrule.enforcing.proving import proposed_level
from pathrule.enforcing.report import ShownDraft
from pathrule.enforcing.run import enforce
from pathrule.operations.exceptions import list_exceptions
from pathrule.operations.lookup import find_record
from pathrule.operations.reading import faults_in, show_record
from pathrule.operations.rule_trial import example_failures, replay_rule
from pathrule.records.model import Enforcement
from pathrule.web.pages import records
from pathrule.web.views import ChangeMade, Page, Visit, page_of

_LEVELS = get_args(Enforcement)


def overview(visit: Visit) -> Page:
    state = visit.choice("state", get_args(State))
    written = written_rules(visit.workspace, state)
    values = {"written": written, "listed": page_of(visit, written.rules), "state": state}
    return Page("rules.html", {**values, "problems": faults_in(visit.workspace, visit.workspace.cache())})


def draft_plain_cases(visit: Visit) -> ChangeMade:
    report = enforce(visit.workspace)
    count = sum(each.new for each in report.drafts)
    message = f"Saved {count:,} new draft{'s' * (count != 1)}." if count else "Found no new plain case."
    hints = [f"Not saved, for {each.file}:{each.line}: {each.faults[0]}" for each in report.failures]
    return ChangeMade(
        message, "rules", [*hints, "`pathrule enforce --with CLIENT` has your model draft more"]
    )


def draft(visit: Visit) -> Page:
    """Show a draft at once, and its replay when that is done. Any other record gets its usual page."""
    rule = find_record(visit.workspace, visit.required("id"), visit.layer)
    if rule.status != "draft" or not rule.checks:
        return records.show(visit)

    values = {"rule": rule, "failures": example_failures(rule), "levels": _LEVELS}

    def replayed() -> Page:
        report = replay_rule(visit.workspace, rule)
        proposed = proposed_level(rule.enforcement, report.rules[0])
        return Page("decision.html", {**values, "report": report, "proposed": proposed})

    record = show_record(visit.workspace, rule.id, rule.layer)
    return Page("draft.html", {**values, "record": record}, rest=replayed)


def approve(visit: Visit) -> ChangeMade:
    if (level := visit.choice("enforcement", _LEVELS)) is None:
        raise UserError(f"choose one of {', '.join(_LEVELS)}")
    workspace = visit.warning_workspace()
    rule = deciding.approve(workspace, _shown(visit), level)
    return ChangeMade(
        f"“{rule.title}” is now {level}.", "rules", rule.hints, overwritten=workspace.overwritten
    )


def reject(visit: Visit) -> ChangeMade:
    rule = deciding.reject(visit.workspace, _shown(visit))
    return ChangeMade(f"Rejected “{rule.title}”.", "rules", rule.hints, removed=rule)


def exceptions(visit: Visit) -> Page:
    found = list_exceptions(visit.workspace)
    return Page("exceptions.html", {"exceptions": found, "lines": page_of(visit, found.lines)})


def _shown(visit: Visit) -> ShownDraft:
    return ShownDraft(id=visit.required("id"), layer=visit.layer or "team", version=visit.required("version"))
