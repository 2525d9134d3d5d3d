"""The tools that find, read and try out records."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from pathrule.activity.events import Mention
from pathrule.activity.recording import log_delivery
from pathrule.base.errors import UserError
from pathrule.gates.confinement import refuse_private_reads
from pathrule.operations.context import fetch_context
from pathrule.operations.reading import read_skill_file, show_record
from pathrule.operations.record_views import RecordDetail, TreeNode
from pathrule.operations.search import DEFAULT_LIMIT, search
from pathrule.operations.tree import record_tree
from pathrule.records.model import Layer, Operation, RecordType
from pathrule.review import Kind, ReviewFinding, review
from pathrule.server.answers import BUDGET, Json, as_text, compact, excerpt, only, page
from pathrule.server.tool import Texts, Tool
from pathrule.trial import check_action
from pathrule.workspace import Workspace

MAX_IDS = 100
_LEAST_BODY = 2_000
_NOTICES_SHOWN = 5


class GetContext(Tool):
    """The rules, memories and skills for the paths you will touch and for your task (prompt). Call it before
    you edit, unless [pathrule] context arrives by itself. No arguments: what a session starts with."""

    paths: Texts = ()
    prompt: str = ""

    def run(self, workspace: Workspace) -> str:
        return fetch_context(workspace, self.paths, self.prompt) or "No record applies."


class SearchRecords(Tool):
    """Search what is known about this repository, in plain words. Use it before you investigate or save
    something. Returns ids and snippets, best first."""

    always_loaded = True

    query: str
    type: RecordType | None = None
    path: str | None = None
    tag: str | None = None
    status: Literal["stable", "draft", "deprecated", "all"] | None = None
    limit: int = DEFAULT_LIMIT
    offset: int = 0

    def run(self, workspace: Workspace) -> Json:
        result = search(
            workspace,
            self.query,
            types=[self.type] if self.type else [],
            path=self.path,
            tags=[self.tag] if self.tag else [],
            statuses=[self.status] if self.status else [],
            limit=self.limit,
            offset=self.offset,
        )
        found = page(
            "records", map(compact, result.records), self.offset, more=result.next_offset is not None
        )
        return found | compact(result, "records", "next_offset")


class ReadRecords(Tool):
    """Read records in full, with versions, links and a skill's file list. With one id: file reads one of
    those files, and offset continues a long text."""

    always_loaded = True

    ids: Texts = Field(min_length=1, max_length=MAX_IDS)
    file: str = ""
    offset: int = Field(default=0, ge=0)
    layer: Layer | None = None

    def run(self, workspace: Workspace) -> Json:
        if (self.file or self.offset) and len(self.ids) > 1:
            raise UserError("give one id with file or offset")
        return self._file(workspace) if self.file else self._records(workspace)

    def _file(self, workspace: Workspace) -> Json:
        data = read_skill_file(workspace, self.ids[0], self.file, self.layer)
        if b"\0" in data:
            raise UserError(
                f"{self.file} is not text, so it cannot be read here; it lies beside the skill's file"
            )
        answer = excerpt("text", data.decode("utf-8-sig", "replace"), self.offset, BUDGET)
        log_delivery(workspace, self.name(), [], len(answer["text"]))
        return {"id": self.ids[0], "file": self.file, **answer}

    def _records(self, workspace: Workspace) -> Json:
        ids, room = list(dict.fromkeys(self.ids)), BUDGET
        views: list[Json] = []
        errors: list[str] = []
        while ids and room > 0:
            try:
                view = record_view(show_record(workspace, ids[0], self.layer), self.offset)
            except UserError as error:
                errors.append(str(error)[:400])
                room -= len(errors[-1])
            else:
                room -= len(as_text(view))
                if views and room < 0:
                    break
                views.append(view)
            del ids[0]
        if not views:
            raise UserError("; ".join(errors))
        log_delivery(workspace, self.name(), list(map(_delivered, views)), len(as_text(views)))
        return {
            name: part for name, part in (("records", views), ("errors", errors), ("next_ids", ids)) if part
        }


class GetTree(Tool):
    """The paths that hold records, with counts there and below."""

    path: str | None = None
    depth: int = Field(default=3, ge=0)
    offset: int = Field(default=0, ge=0)

    def run(self, workspace: Workspace) -> Json:
        tree = record_tree(workspace, self.path, self.depth)
        tree.notices = tree.notices[:_NOTICES_SHOWN]
        rest = {key: value for key, value in compact(tree, "nodes").items() if value}  # Counts of 0 leave {}.
        return page("nodes", map(_node, tree.nodes[self.offset :]), self.offset) | rest


class CheckAction(Tool):
    """The hook's answer to a new session. Give one of: a shell command, a tool's name, or a path with the
    file's whole new text (or an operation). Nothing is run or written."""

    command: str = ""
    path: str = ""
    text: str | None = None
    operation: Operation | None = None
    tool: str = ""

    def run(self, workspace: Workspace) -> Json:
        refuse_private_reads(workspace, self.command)
        result = check_action(workspace, **self.model_dump(exclude={"root"}))
        shown = page("findings", map(compact, result.findings), 0)["findings"]
        left_out = len(result.findings) - len(shown)
        return {
            "verdict": result.verdict,
            "findings": shown,
            **({"findings_left_out": left_out} if left_out else {}),
            **compact(result, "findings", "passed"),
        }


def record_view(record: RecordDetail, offset: int = 0) -> Json:
    header = compact(record, "body")
    return header | excerpt("body", record.body, offset, max(BUDGET - len(as_text(header)), _LEAST_BODY))


def _delivered(view: Json) -> Mention:
    form = "opening" if "next_offset" in view else "full"
    return Mention(id=view["id"], version=view["version"], why="asked", form=form, size=len(as_text(view)))


def _node(node: TreeNode) -> Json:
    below = sum(node.total.model_dump().values()) - sum(node.here.model_dump().values())
    return {"path": node.path, **compact(node.here), **({"below": below} if below else {})}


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
