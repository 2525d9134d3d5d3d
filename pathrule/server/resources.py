"""The tree and each record, as resources that a user can attach to a conversation."""

from __future__ import annotations

from urllib.parse import quote, unquote

from mcp import types

from pathrule.activity.events import Mention
from pathrule.activity.recording import log_delivery
from pathrule.base.errors import UserError
from pathrule.base.wording import some_of
from pathrule.cache.reader import storable
from pathrule.operations.reading import list_records, show_record
from pathrule.operations.record_views import RecordDetail
from pathrule.server.answers import as_text
from pathrule.server.read_tools import GetTree
from pathrule.workspace import Workspace

TREE = "pathrule://tree"
PAGE = 1000

_RECORDS = "pathrule://records/"
_JSON, _MARKDOWN = "application/json", "text/markdown"
_FILES_NAMED = 50

_TREE_RESOURCE = types.Resource(uri=TREE, name="tree", title="The paths that hold records", mime_type=_JSON)
RECORD_TEMPLATE = types.ResourceTemplate(
    uri_template=_RECORDS + "{id}", name="record", title="A memory, rule or skill", mime_type=_MARKDOWN
)


def record_uri(record_id: str) -> str:
    return _RECORDS + quote(storable(record_id), safe="")


def list_resources(workspace: Workspace, offset: int) -> types.ListResourcesResult:
    found = list_records(workspace, offset=offset, limit=PAGE)
    resources = [
        types.Resource(
            uri=record_uri(each.id), name=storable(each.id), title=storable(each.title), mime_type=_MARKDOWN
        )
        for each in found.records
    ]
    return types.ListResourcesResult(
        resources=resources if offset else [_TREE_RESOURCE, *resources],
        next_cursor=cursor_after(offset, found.total),
    )


def cursor_after(offset: int, total: int) -> str | None:
    return str(offset + PAGE) if offset + PAGE < total else None


def read_resource(workspace: Workspace, uri: str) -> types.ReadResourceResult:
    if uri == TREE:
        text, kind = as_text(GetTree().run(workspace)), _JSON
    elif uri.startswith(_RECORDS):
        record = show_record(workspace, unquote(uri.removeprefix(_RECORDS)))
        text, kind = deliver_markdown(workspace, record, "resources/read"), _MARKDOWN
    else:
        raise UserError(
            f"there is no resource {uri[:200]}; there are {TREE} and {RECORD_TEMPLATE.uri_template}"
        )
    return types.ReadResourceResult(contents=[types.TextResourceContents(uri=uri, text=text, mime_type=kind)])


def deliver_markdown(workspace: Workspace, record: RecordDetail, method: str) -> str:
    """A whole record as one document. The log notes that it was read."""
    facts = [f"{record.type} {record.id}", f"version {record.version}"]
    facts += [fact for fact in (record.status, record.enforcement) if fact not in ("stable", "advisory")]
    facts.append(f"paths: {', '.join(record.paths) or 'none'}")
    if record.exclude:
        facts.append(f"except {', '.join(record.exclude)}")
    parts = [f"# {record.title}", f"({'; '.join(facts)})", record.body]
    if names := [file.path for file in record.files]:
        listed = some_of(names, _FILES_NAMED)
        parts.append(f"Files beside {record.file}, which read_records also reads: {listed}")
    text = storable("\n\n".join(parts))
    delivered = Mention(id=record.id, version=record.version, why="asked", form="full", size=len(text))
    log_delivery(workspace, method, [delivered], len(text))
    return text
