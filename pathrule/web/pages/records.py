"""Lists, searches and shows records, removes and restores them, and undoes changes."""

from __future__ import annotations

from typing import get_args

from pathrule.base.errors import UserError
from pathrule.gates.verdict import SELF_PROTECTION
from pathrule.operations.history.timeline import DEFAULT_LIMIT, History, record_history
from pathrule.operations.reading import list_records, list_removed, list_unloaded, show_record
from pathrule.operations.record_views import RemovedRecord
from pathrule.operations.search import search
from pathrule.operations.writing import remove_record, restore_record, undo
from pathrule.records.model import RecordType, Status
from pathrule.web.views import (
    PAGE_SIZE,
    ChangeMade,
    ListPage,
    Page,
    Visit,
    address,
    matching_first,
    offset_of,
    page_of,
)

_RECENT_CHANGES = 8
"""Each costs two calls of git."""
_CHOICES = {"types": get_args(RecordType), "statuses": get_args(Status)}


def find(visit: Visit) -> Page:
    try:
        return Page("records.html", {**_CHOICES, **_found(visit)})
    except UserError as error:
        return Page("records.html", {**_CHOICES, "error": str(error)}, 400)


def show(visit: Visit) -> Page:
    if visit.text("id") == SELF_PROTECTION and not visit.layer:
        return Page("self_protection.html", {})
    record = show_record(visit.workspace, visit.required("id"), visit.layer)
    values = {"record": record, "linked_from": page_of(visit, record.linked_from)}
    limit = DEFAULT_LIMIT if visit.text("history") else _RECENT_CHANGES
    try:
        history = record_history(visit.workspace, record.id, record.layer, limit)
    except UserError as error:
        history = History(id=record.id, revisions=[], superseded_by=[], notices=[str(error)])
    has_earlier = len(history.revisions) == _RECENT_CHANGES and history.revisions[-1].action != "created"
    return Page("record.html", {**values, "history": history, "has_earlier": has_earlier})


def removed(visit: Visit) -> Page:
    """List the removed records: the latest removal of each id."""
    latest: dict[tuple[str, str], RemovedRecord] = {}
    for record in list_removed(visit.workspace).records:
        latest.setdefault((record.id, record.layer), record)
    return Page("removed.html", {"removed": page_of(visit, list(latest.values()))})


def remove(visit: Visit) -> ChangeMade:
    record = remove_record(visit.workspace, visit.required("id"), visit.layer, visit.required("version"))
    lifted = (
        " It is no longer enforced." if record.enforcement != "advisory" and record.status == "stable" else ""
    )
    return ChangeMade(
        f"Removed “{record.title}”.{lifted}", visit.text("back") or "removed", record.hints, removed=record
    )


def restore(visit: Visit) -> ChangeMade:
    record = restore_record(visit.workspace, visit.required("id"), visit.layer, visit.text("version") or None)
    place = visit.text("back") or address("record", id=record.id, layer=record.layer)
    return ChangeMade(f"Restored “{record.title}”.", place, record.hints)


def take_back(visit: Visit) -> ChangeMade:
    if not (change := visit.changes.get(visit.required("change"))):
        raise UserError("that change is too long ago to be undone here; git has what was committed")
    return ChangeMade("The change was undone.", change.place, undo(visit.workspace, change.overwritten))


def _found(visit: Visit) -> dict[str, object]:
    kind, status = visit.choice("type", _CHOICES["types"]), visit.choice("status", _CHOICES["statuses"])
    statuses = [status] if status else _CHOICES["statuses"]
    path, tag, offset = visit.text("path") or None, visit.text("tag") or None, offset_of(visit)
    types, tags = [kind] if kind else [], [tag] if tag else []
    scope = visit.workspace.scope(path) if path else ""
    # What else a file says is unknown while it does not load, so only its type filters it.
    unloaded = [] if offset else list_unloaded(visit.workspace, types)
    if query := visit.text("q"):
        found = search(
            visit.workspace,
            query,
            types=types,
            tags=tags,
            path=path,
            statuses=statuses,
            offset=offset,
            limit=PAGE_SIZE,
        )
        hits = ListPage(found.records, offset, bool(found.next_offset))
        return {"found": matching_first(hits, scope), "unloaded": unloaded, "notices": found.notices}
    listed = list_records(
        visit.workspace, types=types, tags=tags, path=path, statuses=statuses, offset=offset, limit=PAGE_SIZE
    )
    page = ListPage(listed.records, offset, offset + PAGE_SIZE < listed.total, listed.total)
    return {"found": matching_first(page, scope), "unloaded": unloaded, "notices": []}
