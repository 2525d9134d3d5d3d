"""Other memory stores, and pathrule's own exports. A format that we also write has its writer beside it."""

from __future__ import annotations

import os
from collections.abc import Collection

from pathrule.base.errors import UserError
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.stores import hippo, jsonl, markdown, memory_mcp, memory_server, record_folder
from pathrule.importing.stores.drafting import add_drafts
from pathrule.importing.stores.origin import Found, Origin, Rows, parse_json

MAX_STORE_BYTES = 256 * 2**20

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_USUAL_NAMES = (".hippo", "memory.jsonl", "memory.json", "store.json")


def read_store(
    path: str | os.PathLike[str], root: str | os.PathLike[str], taken: Collection[str] = ()
) -> ImportedDrafts | None:
    """The drafts of the store at `path`, for the repository at `root`. None if it is no store that we know.

    Files that are `taken` are passed over.
    Nothing is written. Raises UserError for a store that cannot be read at all.
    """
    path, root = os.path.abspath(path), os.path.realpath(root)
    if os.path.realpath(path) == root:
        return None
    origin = Origin(
        os.path.dirname(path) if os.path.basename(path) == hippo.DATABASE else path, root, taken=taken
    )
    found = _in_folder(origin) if os.path.isdir(origin.path) else _in_file(origin)
    if found is None:
        inner = next(filter(os.path.exists, (os.path.join(path, name) for name in _USUAL_NAMES)), None)
        return read_store(inner, root, taken) if inner else None
    add_drafts(origin, found)
    return origin.result


def _in_folder(origin: Origin) -> Found | None:
    for read in (hippo.read, record_folder.read, markdown.read):
        if (found := read(origin)) is not None:
            return found
    return None


def _in_file(origin: Origin) -> Found | None:
    name = os.path.basename(origin.path).lower()
    if not os.path.isfile(origin.path) or name.endswith((".md", ".mdc", ".markdown")):
        return None
    claims_json = name.endswith(_JSON_SUFFIXES)
    try:
        text = origin.text(origin.path, MAX_STORE_BYTES)
        if not text.strip():
            return [] if claims_json else None
        return _in_json(origin, text) if claims_json or text.lstrip().startswith("{") else None
    except UserError as error:
        if claims_json:
            raise UserError(f"{origin.shown(origin.path)} cannot be imported: {error}") from None
        return None


def _in_json(origin: Origin, text: str) -> Found | None:
    rows = _rows(origin, text)
    for read in (jsonl.read, memory_server.read, memory_mcp.read) if rows else ():
        if (found := read(origin, rows)) is not None:
            return found
    return None


def _rows(origin: Origin, text: str) -> Rows:
    """Parse JSON that is one document, an array of rows, or one row a line. A damaged line is skipped."""
    try:
        document = parse_json(text)
    except UserError:
        rows, damaged = _line_by_line(text)
        if not any(_is_row(row) for _, row in rows):
            if damaged:
                raise
            return []
        for number in damaged:
            origin.skip(origin.path, "this line is not valid JSON", number)
        return rows
    if isinstance(document, list) and any(map(_is_row, document)):
        return [(0, row) for row in document]
    return [(1, document)]


def _line_by_line(text: str) -> tuple[Rows, list[int]]:
    rows, damaged = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            rows += [(number, parse_json(line))] if line.strip() else []
        except UserError:
            damaged.append(number)
    return rows, damaged


def _is_row(row: object) -> bool:
    return jsonl.is_row(row) or memory_server.is_row(row)
