"""hippo's `.hippo/` folder: a SQLite file, which is the truth, and a Markdown mirror of each memory."""

from __future__ import annotations

import os
import sqlite3
import tempfile
import textwrap
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from pathrule.base.errors import UserError
from pathrule.importing.stores.markdown import read_page
from pathrule.importing.stores.origin import ExternalMemory, Found, Origin, as_text, listed, parse_json

DATABASE = "hippo.db"
MAX_DATABASE_BYTES = 512 * 2**20

_LAYERS = ("buffer", "episodic", "semantic")
_SESSION_TABLES = {"task_snapshots": "task snapshots", "session_events": "session events"}
_TITLE_WIDTH = 80


def read(origin: Origin) -> Found | None:
    database = os.path.join(origin.path, DATABASE)
    if os.path.isfile(database):
        try:
            return [_memory(origin, row) for row in _database_rows(origin, database)]
        except (sqlite3.Error, UserError) as error:
            origin.skip(database, f"it cannot be read ({error}), so the Markdown mirrors are read instead")
    elif os.path.basename(origin.path) != ".hippo":
        return None
    return [_memory(origin, row) for row in _mirror_rows(origin)]


def _database_rows(origin: Origin, database: str) -> list[dict[str, Any]]:
    """The memories in the database.

    It is read from a copy, since SQLite writes beside a file that has a write-ahead log.
    """
    with tempfile.TemporaryDirectory() as folder:
        for file in filter(os.path.exists, (database, f"{database}-wal")):
            Path(folder, os.path.basename(file)).write_bytes(origin.data(file, MAX_DATABASE_BYTES))
        with closing(sqlite3.connect(os.path.join(folder, DATABASE))) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            # A view could run for ever.
            tables = {
                row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
            if "memories" not in tables:
                raise UserError("it has no table of memories")
            for table in sorted(tables & _SESSION_TABLES.keys()):
                if count := connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]:
                    origin.skip(
                        database, f"its {_SESSION_TABLES[table]} ({count}) are a session's, not memories"
                    )
            return [_fields(row) for row in connection.execute("SELECT * FROM memories ORDER BY created, id")]


def _fields(row: sqlite3.Row) -> dict[str, Any]:
    """A row's values, under the names that the mirrors use."""
    fields = {key: value for key, value in dict(row).items() if not isinstance(value, bytes)}
    for key in [key for key in fields if key.endswith("_json")]:
        with suppress(UserError):
            fields[key.removesuffix("_json")] = parse_json(as_text(fields[key]))
            del fields[key]
    return fields


def _mirror_rows(origin: Origin) -> list[dict[str, Any]]:
    rows = []
    for file in origin.walk():
        if os.path.basename(os.path.dirname(file)) in _LAYERS and (page := read_page(origin, file)):
            header, body = page
            if "layer" in header:
                rows.append({"id": Path(file).stem, **header, "content": body})
            else:
                origin.skip(file, "it holds the state of a session, and no memory")
    return sorted(rows, key=lambda row: (as_text(row.get("created")), as_text(row["id"])))


def _memory(origin: Origin, row: dict[str, Any]) -> ExternalMemory:
    key, body = as_text(row.pop("id", "")), as_text(row.pop("content", ""))
    values = {
        "tags": list(map(as_text, listed(row.pop("tags", None)))),
        "priority": "high" if row.pop("pinned", False) else "medium",
    }
    relations = [("conflicts_with", as_text(other)) for other in listed(row.pop("conflicts_with", None))]
    opening = body.strip().partition("\n")[0].lstrip("# ")[: 2 * _TITLE_WIDTH]
    title = next(iter(textwrap.wrap(opening, _TITLE_WIDTH, break_on_hyphens=False)), key)
    extra = {"hippo": {name: value for name, value in row.items() if value is not None}}
    return ExternalMemory(origin.path, title, body, key, 0, [key], values, extra, relations)
