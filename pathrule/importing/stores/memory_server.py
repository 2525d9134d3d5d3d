"""The reference MCP memory server's `memory.jsonl`: entities with observations, and their relations."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pathrule.base.errors import UserError
from pathrule.importing.stores import jsonl
from pathrule.importing.stores.origin import (
    ExportedRecord,
    ExternalMemory,
    Found,
    Origin,
    Rows,
    as_text,
    listed,
    parse_json,
)
from pathrule.records.links import links
from pathrule.records.model import Bundle
from pathrule.records.names import Ids
from pathrule.records.portable import to_data

_FIELDS_MARK = "pathrule:"
"""Starts the observation that holds a record's other fields: the server drops keys that it does not know."""
_FILES_KEY = "pathruleFiles"
"""Supporting files are no observation, since the server would send them to the model."""
_ENTITY_KEYS = ("type", "name", "entityType", "observations")


def write(bundles: Sequence[Bundle]) -> str:
    entities, relations = [], []
    names, others = set(), Ids(bundle.record.id for bundle in bundles)
    for bundle in bundles:
        record, data = bundle.record, to_data(bundle)
        name = others.for_title(record.id, record.type) if record.id in names else record.id
        names.add(name)
        files = {_FILES_KEY: data.pop("files")} if bundle.files else {}
        texts = [record.title, data.pop("body"), _FIELDS_MARK + json.dumps(data, ensure_ascii=False)]
        entity = {"name": name, "entityType": record.type, "observations": list(filter(None, texts))}
        entities.append({"type": "entity", **entity, **files})
        for relation, target in dict.fromkeys(links(record)):
            relations.append({"type": "relation", "from": name, "to": target, "relationType": relation})
    return jsonl.json_lines(entities + relations)


def is_row(row: object) -> bool:
    return isinstance(row, dict) and (
        (row.get("type") == "entity" and bool(row.get("name")))
        or (row.get("type") == "relation" and bool(row.get("from") and row.get("to")))
    )


def read(origin: Origin, rows: Rows) -> Found | None:
    rows = list(_flattened(rows))
    if not any(is_row(row) for _, row in rows):
        return None
    entities: dict[str, tuple[int, dict[str, Any]]] = {}
    relations: dict[str, list[tuple[str, str]]] = {}
    for line, row in sorted(rows, key=lambda each: is_row(each[1]) and each[1]["type"] == "relation"):
        if not is_row(row):
            origin.skip(origin.path, "this line is neither a named entity nor a whole relation", line)
        elif row["type"] == "entity":
            name = as_text(row["name"])
            if name in entities:
                origin.guess(origin.path, f"'{name[:80]}' comes twice, and the two are merged", line)
            entities[name] = _merged(entities.get(name, (line, {})), row)
        else:
            name = as_text(row["from"])
            if name not in entities:
                origin.guess(
                    origin.path, f"'{name[:80]}' is only named in relations, and gets a record", line
                )
                entities[name] = line, {}
            relations.setdefault(name, []).append((as_text(row.get("relationType")), as_text(row["to"])))
    return [
        item
        for name, (line, row) in entities.items()
        for item in _entity(origin, name, line, row, relations.get(name, []))
    ]


def _flattened(rows: Rows) -> Iterator[tuple[int, Any]]:
    """The rows, also from the one document with two lists that the server's `read_graph` tool returns."""
    for line, row in rows:
        if isinstance(row, dict) and isinstance(row.get("entities"), list):
            for kind, key in (("entity", "entities"), ("relation", "relations")):
                items = listed(row.get(key))
                yield from ((0, each | {"type": kind} if isinstance(each, dict) else each) for each in items)
        else:
            yield line, row


def _merged(earlier: tuple[int, dict[str, Any]], row: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    line, first = earlier
    observations = [*first.get("observations", []), *map(as_text, listed(row.get("observations")))]
    return line, row | first | {"observations": observations}


def _entity(
    origin: Origin, name: str, line: int, row: dict[str, Any], relations: list[tuple[str, str]]
) -> Sequence[ExternalMemory | ExportedRecord]:
    observations = [text for text in row.get("observations", []) if text.strip()]
    for text in observations:
        if data := _our_fields(text):
            observations.remove(text)
            body = "\n\n".join(observations[observations[:1] == [data.get("title")] :])
            found = jsonl.read_exported(
                origin, origin.path, data | {"body": body, "files": row.get(_FILES_KEY, [])}, line
            )
            return [_with_relations(each, name, relations) for each in found]
    kind = as_text(row.get("entityType"))
    items = ("- " + text.strip().replace("\n", "\n  ") for text in dict.fromkeys(observations))
    body = "\n".join(items) or (f"{name} ({kind})" if kind else name)
    extra = {key: value for key, value in row.items() if key not in _ENTITY_KEYS}
    values = {"tags": [kind] if kind else []}
    return [ExternalMemory(origin.path, name, body, name, line, [name], values, extra, relations)]


def _our_fields(observation: str) -> dict[str, Any] | None:
    with suppress(UserError):
        if observation.startswith(_FIELDS_MARK):
            data = parse_json(observation.removeprefix(_FIELDS_MARK))
            return data if jsonl.is_row(data) else None
    return None


def _with_relations(item: ExportedRecord, name: str, relations: list[tuple[str, str]]) -> ExportedRecord:
    known = set(links(item.bundle.record))
    return replace(item, names=(name,), relations=tuple(each for each in relations if each not in known))
