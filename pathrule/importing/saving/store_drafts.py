"""Saves the drafts of another store as they are, and keeps them up to date where it can tell how."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from pathrule.base.errors import UserError
from pathrule.importing.drafts import Draft, Note
from pathrule.importing.saving.plan import ImportPlan, files_of, resources
from pathrule.importing.saving.tracking import is_followed
from pathrule.records.links import relink
from pathrule.records.model import Record
from pathrule.records.names import id_key, slug
from pathrule.records.provenance import text_digest
from pathrule.records.render import tidy


def save_as_they_are(plan: ImportPlan, drafts: Sequence[Draft]) -> None:
    unclaimed = {id_key(record.id): record for record in plan.existing}
    placed = []
    for draft in drafts:
        try:
            record = tidy(draft.record)
            placed.append((replace(draft, record=record), *_place(plan, record, unclaimed)))
        except UserError as error:
            plan.refuse(draft.record, error)
    # Of two drafts with one id, links mean the first.
    places = {draft.record.id: place for draft, place, _ in reversed(placed)}
    renamed = {id_key(old): place for old, place in places.items() if old != place}
    new = []
    for draft, place, old in placed:
        record = draft.record
        moved = replace(draft, record=_relinked(replace(record, id=place), renamed))
        if old:
            _compare(plan, old, moved)
            continue
        new.append(moved)
        if record.id not in ("", place):
            reason = f"the id {record.id} belongs to another record, so this one is saved as {place}"
            plan.notes.append(Note("guessed", next(iter(resources(record)), record.id), reason))
    for record in plan.create(new):
        plan.note_outcome(record, "created")


def _place(plan: ImportPlan, record: Record, unclaimed: dict[str, Record]) -> tuple[str, Record | None]:
    """Choose a draft's id, and find the record that an earlier import made of it.

    Where an unrelated record has the id, it gets a number: the same one on every import.
    """
    stem = place = record.id or slug(record.title) or record.type
    numbers = count(2)
    while place in plan.ids:
        if (old := unclaimed.get(id_key(place))) and _is_same_record(old, record):
            return old.id, unclaimed.pop(id_key(place))
        place = f"{stem}-{next(numbers)}"
    return plan.ids.claim(place), None


def _is_same_record(old: Record, new: Record) -> bool:
    if (old.type == "skill") != (new.type == "skill"):
        return False
    if old.body == new.body or not set(resources(old)).isdisjoint(resources(new)):
        return True
    return not old.sources and not new.sources and old.title == new.title


def _relinked(record: Record, renamed: Mapping[str, str]) -> Record:
    def ids(targets: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(renamed.get(id_key(target), target) for target in targets)

    links = {relation: ids(targets) for relation, targets in record.links.items()}
    body = relink(record.body, lambda target: renamed.get(id_key(target)))
    # A digest that vouched for the body goes on doing so, or the next import would take it for edited.
    sources = tuple(
        {**source, "digest": text_digest(body)}
        if source.get("digest") == text_digest(record.body)
        else source
        for source in record.sources
    )
    return replace(record, body=body, sources=sources, links=links, supersedes=ids(record.supersedes))


def _compare(plan: ImportPlan, old: Record, draft: Draft) -> None:
    """Update an earlier record from its draft, or report a conflict.

    With a digest, the body follows the store and new links and tags are added. The rest is the user's.
    """
    new = replace(draft.record, file=old.file, version=old.version)
    if new == old and draft.files == files_of(old):
        return plan.note_outcome(old, "unchanged")
    before, wanted = _digest(old), text_digest(new.body)
    if not before or _digest(new) != wanted:
        return plan.note_outcome(
            old, "conflict", "it differs from the one to import; remove it to take that one"
        )
    if wanted != before and text_digest(old.body) not in (before, wanted):
        return plan.note_outcome(
            old, "conflict", "both it and its source were edited; remove it to take the source's"
        )
    links = {
        name: (*old.links.get(name, ()), *new.links.get(name, ())) for name in {**old.links, **new.links}
    }
    result = replace(old, links=links, tags=(*old.tags, *new.tags))
    result = tidy(result if wanted == before else replace(result, body=new.body, sources=new.sources))
    if result == old:
        plan.note_outcome(old, "unchanged")
    elif plan.update(old, result):
        plan.note_outcome(result, "updated", "its source changed")
    return None


def _digest(record: Record) -> str:
    """The digest that a record has from a store. That of an instruction file does not count."""
    return next((each.get("digest", "") for each in reversed(record.sources) if not is_followed(each)), "")
