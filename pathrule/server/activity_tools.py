"""The tools that add to the activity log and read it."""

from __future__ import annotations

from pydantic import Field

from pathrule.activity.events import Kind
from pathrule.activity.notes import log_activity
from pathrule.activity.reading import Filter, list_activity, read_moment
from pathrule.server.answers import Json, compact, page
from pathrule.server.tool import APPENDS, Texts, Tool
from pathrule.workspace import Workspace

MAX_EVENTS = 200


class LogActivity(Tool):
    """When you finish or pause a task, sum it up in a few lines: the next session on this branch starts with
    summary and next_steps. helped and wrong take record ids."""

    effect = APPENDS
    always_loaded = True

    summary: str = ""
    next_steps: Texts = ()
    helped: Texts = ()
    wrong: Texts = ()

    def run(self, workspace: Workspace) -> Json:
        noted = log_activity(workspace, self.summary, self.next_steps, self.helped, self.wrong)
        return {"logged": True, **compact(noted)}


class GetActivity(Tool):
    """What sessions were told, were denied, wrote and noted, newest first."""

    kind: Kind | None = None
    record: str = ""
    session: str = ""
    since: str = Field("", description="2h, 7d or a date")
    limit: int = Field(default=20, le=MAX_EVENTS)
    offset: int = 0

    def run(self, workspace: Workspace) -> Json:
        since = read_moment(self.since) if self.since else None
        wanted = Filter([self.kind] if self.kind else [], self.record, self.session, since=since)
        activity = list_activity(workspace, wanted, self.limit, self.offset)
        return page(
            "events", map(compact, activity.events), self.offset, more=activity.next_offset is not None
        )
