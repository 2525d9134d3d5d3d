"""Turns a record into the text of a new file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pathrule.base.errors import UserError
from pathrule.records.extra import set_apart
from pathrule.records.header.emitter import entries
from pathrule.records.header.fields import as_words, from_data, instant
from pathrule.records.model import Example, Record, Signoff
from pathrule.records.reader import default_title, tidy_body
from pathrule.records.scopes import normalise_scope

_ALWAYS_WRITTEN = ("type", "title", "paths")
_DEFAULTS = {"priority": "medium", "enforcement": "advisory", "status": "stable"}


def tidy(record: Record) -> Record:
    """The record as it will read back: what a file cannot tell apart is made the same. Raises UserError."""
    body = tidy_body(record.body.replace("\r\n", "\n").replace("\r", "\n"))
    title = " ".join(record.title.split()) or default_title(body, record.id)
    try:
        stale_after = record.stale_after and instant(record.stale_after.strip())
    except ValueError:
        raise UserError(f"'{record.stale_after}' is not a date; write it like 2030-01-31") from None
    return replace(
        record,
        title=title,
        body=body,
        description=record.description.strip(),
        paths=_distinct(tuple(map(normalise_scope, record.paths))),
        exclude=_distinct(tuple(map(normalise_scope, record.exclude))),
        examples=tuple(sorted(record.examples, key=lambda example: not example.breaks)),
        tags=_distinct(record.tags),
        links={relation: _distinct(ids) for relation, ids in record.links.items() if _distinct(ids)},
        stale_after=stale_after,
        supersedes=_distinct(record.supersedes),
    )


def _distinct(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, words))))


def header_values(record: Record) -> dict[str, Any]:
    """The header's fields as plain JSON values, in the order of a new file. Defaults are left out."""
    examples = {
        outcome: [example_values(each) for each in record.examples if each.breaks == (outcome == "breaks")]
        for outcome in ("breaks", "keeps")
    }
    values = {
        "type": record.type,
        "title": record.title,
        "description": record.description,
        "paths": list(record.paths),
        "exclude": list(record.exclude),
        "priority": record.priority,
        "enforcement": record.enforcement,
        "checks": [check.render() for check in record.checks],
        "examples": _filled(examples),
        "tags": list(record.tags),
        "links": {relation: list(ids) for relation, ids in record.links.items()},
        "status": record.status,
        "stale_after": record.stale_after,
        "supersedes": list(record.supersedes),
        "generated": record.generated and _signoff(record.generated),
        "verified": [_signoff(each) for each in record.verified],
        "sources": [dict(source) for source in record.sources],
    }
    return {
        key: value
        for key, value in values.items()
        if key in _ALWAYS_WRITTEN or (value and value != _DEFAULTS.get(key))
    }


def example_values(example: Example) -> dict[str, object]:
    """An example as a header has it."""
    if example.steps:
        return {"steps": [_filled(vars(step)) for step in example.steps]}
    return _filled({key: value for key, value in vars(example).items() if key != "breaks"})


def _signoff(signoff: Signoff) -> dict[str, object]:
    return _filled(vars(signoff))


def _filled(values: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


def as_metadata(key: str, value: Any) -> tuple[str, str]:
    """A field as a skill's `metadata` holds it: as a string, with commas in a simple list, else as JSON."""
    if isinstance(value, str):
        return key, value
    if key == "sources" and len(value) == 1 and list(value[0]) == ["resource"]:
        return "source", value[0]["resource"]
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        joined = ", ".join(value)
        if '"' not in joined and as_words(from_data(joined), key) == value:
            return key, joined
    return key, json.dumps(value, ensure_ascii=False)


def render(record: Record, extra: Mapping[str, object]) -> str:
    """Return the text of a new file for the record. `extra` holds header keys that are not ours."""
    values = header_values(record)
    others = {key: value for key, value in extra.items() if key != "metadata"}
    given = extra.get("metadata")
    metadata = set_apart(given) if isinstance(given, Mapping) else {}
    if record.type == "skill":
        del values["type"]
        if record.title == default_title(record.body, record.id):
            del values["title"]
        top = {"name": record.id, "description": values.pop("description", "")}
        foreign = {key: each if isinstance(each, str) else json.dumps(each) for key, each in metadata.items()}
        metadata = {**dict(as_metadata(*field) for field in values.items()), **foreign}
        values = top
    header = entries({**values, **set_apart(others), **_filled({"metadata": metadata})})
    return "\n".join(["---", *header, "---", record.body]).rstrip("\n") + "\n"
