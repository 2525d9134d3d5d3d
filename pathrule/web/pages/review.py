"""The review queue, and what can be done about a finding."""

from __future__ import annotations

from typing import get_args

from pathrule.base.errors import UserError
from pathrule.operations.reading import show_record
from pathrule.operations.record_views import RecordDetail, RecordSummary
from pathrule.review import Action, Kind, review, settle
from pathrule.web.views import ChangeMade, Page, Visit, page_of


def queue(visit: Visit) -> Page:
    kind, dismissed = visit.choice("kind", get_args(Kind)), bool(visit.text("dismissed"))
    result = review(visit.workspace, kinds=[kind] if kind else [], dismissed=dismissed)
    findings = page_of(visit, result.findings)
    details = {each.file: _detail(visit, each) for finding in findings.items for each in finding.records}
    values = {
        "review": result,
        "findings": findings,
        "details": details,
        "kind": kind,
        "dismissed": dismissed,
    }
    return Page("review.html", values)


def act(visit: Visit) -> ChangeMade:
    """Settle a finding, unless its evidence or one of its records has changed since the page was loaded."""
    if (action := visit.choice("action", get_args(Action))) is None:
        raise UserError("the request does not say what to do with the finding")
    workspace, versions = visit.warning_workspace(), visit.text("versions").split()
    settled = settle(
        workspace, visit.required("id"), action, keep=visit.fields.get("keep"), versions=versions
    )
    hints = [hint for write in settled.writes for hint in write.hints]
    overwritten = workspace.overwritten if action == "apply" else []
    return ChangeMade(settled.message, visit.text("back") or "review", hints, overwritten=overwritten)


def _detail(visit: Visit, record: RecordSummary) -> RecordDetail | None:
    try:
        return show_record(visit.workspace, record.id, record.layer)
    except UserError:  # Two files share the id, or it has just been removed.
        return None
