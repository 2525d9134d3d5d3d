"""Turns what was found in a store into drafts: with ids, and links between them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.importing.drafts import Draft
from pathrule.importing.stores.origin import ExportedRecord, ExternalMemory, Found, Origin, listed
from pathrule.records.header.values import MAX_DEPTH
from pathrule.records.layout import RecordFile
from pathrule.records.links import relink
from pathrule.records.model import Bundle, Record, RecordType
from pathrule.records.names import Ids, slug
from pathrule.records.portable import record_from
from pathrule.records.provenance import DEFAULT_RELATION, text_digest
from pathrule.records.reader import load_record
from pathrule.records.render import header_values, tidy
from pathrule.records.store import Store

MAX_RECORDS = 50_000


def add_drafts(origin: Origin, found: Found) -> None:
    if len(found) > MAX_RECORDS:
        raise UserError(
            f"{origin.shown(origin.path)} holds over {MAX_RECORDS:,} memories; import it in parts"
        )
    ids = _choose_ids(origin, found)
    drafting = _Drafting(origin, found, ids)
    for item, record_id in zip(found, ids, strict=True):
        try:
            bundle = (
                drafting.read_exported(item)
                if isinstance(item, ExportedRecord)
                else drafting.read_external(item, record_id)
            )
            origin.result.drafts.append(_draft(bundle))
        except UserError as error:
            origin.skip(item.file, f"{record_id[:80]} cannot be a record: {error}", item.line)
    origin.result.notes[:] = dict.fromkeys(origin.result.notes)


def _choose_ids(origin: Origin, found: Found) -> list[str]:
    """An id for each item: the one that it got in an earlier import, or else a free one."""
    files = Store(origin.root).files() if any(isinstance(item, ExternalMemory) for item in found) else []
    earlier = {
        (source["resource"], source.get("key", "")): record.id
        for record in filter(None, (load_record(file)[0] for file in files))
        for source in record.sources
        if "digest" in source
    }
    own = [item.bundle.record.id for item in found if isinstance(item, ExportedRecord)]
    free = Ids([*own, *(file.id for file in files)])
    return [
        item.bundle.record.id
        if isinstance(item, ExportedRecord)
        else earlier.pop((origin.resource(item.file), item.key), "") or free.for_title(item.title, "memory")
        for item in found
    ]


def _draft(bundle: Bundle) -> Draft:
    record = replace(bundle.record, file="", version="")
    if _nests_over(bundle.extra, MAX_DEPTH):
        raise UserError(f"its fields nest over {MAX_DEPTH} levels deep")
    # Without checks it stops nothing, as reading it has noted, and could not be saved as it is.
    record = record if record.checks else replace(record, enforcement="advisory")
    return replace(bundle, record=record)


def _nests_over(value: object, depth: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth < 0 or any(_nests_over(each, depth - 1) for each in inner)


class _Drafting:
    def __init__(self, origin: Origin, found: Found, ids: list[str]) -> None:
        self.origin = origin
        ranked = [
            (rank, name, record_id)
            for item, record_id in zip(found, ids, strict=True)
            for rank, name in enumerate(item.names)
        ]
        ranked.sort(key=lambda each: each[0])
        self.exact = {name: record_id for _, name, record_id in reversed(ranked)}
        self.alike = {_loose(name): record_id for _, name, record_id in reversed(ranked) if _loose(name)}

    def read_exported(self, item: ExportedRecord) -> Bundle:
        record = item.bundle.record
        if record.layer == "global" and self._came_with_the_repository(item.file):
            reason = f"{record.id} is imported as personal: a committed file cannot add to all repositories"
            self.origin.guess(item.file, reason, item.line)
            record = replace(record, layer="personal")
        return replace(item.bundle, record=self._linked(record, item))

    def read_external(self, item: ExternalMemory, record_id: str) -> Bundle:
        kind: RecordType = "rule" if item.values.get("type") == "rule" else "memory"
        file, extra = RecordFile("", record_id, kind, "team"), dict(item.extra)
        record, problems = record_from(item.values, "", file)
        if record is None or problems:
            refused = self._refused(item, file)
            extra |= refused
            usable = {key: value for key, value in item.values.items() if key not in refused}
            record, problems = record_from(usable, "", file)
        if record is None:
            raise UserError(problems[0].message)
        for problem in problems:
            self.origin.guess(item.file, problem.message, item.line)
        if _has_nested_details(item.values.get("sources")):
            extra["sources"] = item.values["sources"]
        body = relink(item.body, lambda name: self._target(name, item))
        record = tidy(replace(record, title=item.title, body=body))
        source = {
            "resource": self.origin.resource(item.file),
            "key": item.key,
            "digest": text_digest(record.body),
        }
        record = replace(
            record, sources=(*record.sources, {key: text for key, text in source.items() if text})
        )
        return Bundle(self._linked(record, item), extra=extra)

    def _refused(self, item: ExternalMemory, file: RecordFile) -> dict[str, Any]:
        """The values under our keys that mean something else in the other tool, such as `status: done`."""
        refused = {}
        for key, value in item.values.items():
            record, problems = record_from({key: value}, "", file)
            if problems and not (record and header_values(record).get(key)):
                refused[key] = value
                reason = f"its `{key}` is none that pathrule knows, and is kept as `original_{key}_field`"
                self.origin.guess(item.file, reason, item.line)
        # Paths without their exclusions would be too wide.
        if "exclude" in refused and "paths" in item.values:
            refused["paths"] = item.values["paths"]
        return refused

    def _linked(self, record: Record, item: ExternalMemory | ExportedRecord) -> Record:
        links = {relation: list(ids) for relation, ids in record.links.items()}
        for relation, name in item.relations:
            target = self._target(name, item) or slug(name) or name
            links.setdefault(" ".join(relation.split()) or DEFAULT_RELATION, []).append(target)
        return replace(record, links={relation: tuple(ids) for relation, ids in links.items()})

    def _target(self, name: str, item: ExternalMemory | ExportedRecord) -> str | None:
        record_id = self.exact.get(name) or self.alike.get(_loose(name))
        if record_id is None:
            self.origin.guess(item.file, f"it links to '{name[:80]}', which is not in the store", item.line)
        return record_id

    def _came_with_the_repository(self, file: str) -> bool:
        if not self.origin.in_repository(file):
            return False
        try:
            return bool(git(self.origin.root, "--literal-pathspecs", "ls-files", "--", file))
        except GitError:
            return True


def _loose(name: str) -> str:
    """One spelling for a title, its file name and its permalink."""
    return "".join(character for character in name.casefold() if character.isalnum() or character == "/")


def _has_nested_details(sources: object) -> bool:
    details = (value for source in listed(sources) if isinstance(source, dict) for value in source.values())
    return any(isinstance(value, dict | list) for value in details)
