"""The tool that lists what has gone stale."""

from __future__ import annotations

from pydantic import Field

from pathrule.review import Kind, ReviewFinding, review
from pathrule.server.answers import Json, compact, only, page
from pathrule.server.tool import Tool
from pathrule.workspace import Workspace

_PAGE = 20
_RECORD_FIELDS = ("id", "version", "title", "layer")


class ReviewRecords(Tool):
    """List records that have gone stale, conflict or await approval, each with evidence and a fix. It changes
    nothing: make a fix with update_record or delete_record, and ask the user when unsure."""

    kind: Kind | None = None
    offset: int = Field(default=0, ge=0)

    def run(self, workspace: Workspace) -> Json:
        result = review(workspace, kinds=[self.kind] if self.kind else [], offset=self.offset, limit=_PAGE)
        found = page(
            "findings", map(_finding, result.findings), self.offset, more=self.offset + _PAGE < result.total
        )
        return found | compact(result, "findings", "failing")


def _finding(finding: ReviewFinding) -> Json:
    records = [only(record, _RECORD_FIELDS) for record in finding.records]
    return {**compact(finding, "records", "actions", "shared", "fails"), "records": records}
