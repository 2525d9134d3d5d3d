"""pathrule's own export: JSON Lines, one whole record a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from pathrule.base.errors import UserError
from pathrule.importing.stores.origin import ExportedRecord, Found, Origin, Rows
from pathrule.records.model import Bundle
from pathrule.records.portable import FIELDS, from_data, to_data

_KEYS = ("format", "id", "layer", *FIELDS, "body", "extra", "files")
_DEFAULTS: dict[str, Any] = {
    **{key: [] for key in ("exclude", "checks", "tags", "verified", "sources", "supersedes", "files")},
    **{key: {} for key in ("examples", "links", "extra")},
    "description": "",
    "priority": "medium",
    "enforcement": "advisory",
    "status": "stable",
}


def write(bundles: Iterable[Bundle]) -> str:
    """The records as JSON Lines.

    Every line has every key, so that a script need not know the defaults.
    """
    rows = (_DEFAULTS | to_data(bundle) for bundle in bundles)
    return json_lines({key: row.get(key) for key in _KEYS} for row in rows)


def json_lines(rows: Iterable[Mapping[str, Any]]) -> str:
    """One row a line, in ASCII, which survives any shell's redirection and cannot steer a terminal."""
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def is_row(row: object) -> bool:
    return isinstance(row, dict) and str(row.get("format")).startswith("pathrule/")


def read(origin: Origin, rows: Rows) -> Found | None:
    if not any(is_row(row) for _, row in rows):
        return None
    found: Found = []
    for line, row in rows:
        if is_row(row):
            found += read_exported(origin, origin.path, row, line)
        else:
            origin.skip(origin.path, "this line is no pathrule record", line)
    return found


def read_exported(origin: Origin, file: str, data: Mapping[str, Any], line: int = 0) -> list[ExportedRecord]:
    """The record in this data or, with a note, none."""
    try:
        bundle, problems = from_data(data)
    except UserError as error:
        origin.skip(file, str(error), line)
        return []
    for problem in problems:
        origin.guess(file, problem.message, line)
    return [ExportedRecord(file, bundle, line, (bundle.record.id,))]
