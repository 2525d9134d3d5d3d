"""The cache's tables, and putting records into them."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

from pathrule.actions.action import COMMIT
from pathrule.base.globs import fold, literal_prefix
from pathrule.cache.reader import storable
from pathrule.checks.subjects import MOMENTS
from pathrule.search import postings

if TYPE_CHECKING:
    from pathrule.records.model import Record

_SCHEMA = """
CREATE TABLE parts (name TEXT PRIMARY KEY, value BLOB);
CREATE TABLE records (
    number INTEGER PRIMARY KEY, id TEXT, title TEXT, rank INT,
    checked INT, binding INT, moments INT, commits INT, exempts INT, follows INT, stamp INT, fields BLOB
);
CREATE TABLE bodies (number INTEGER PRIMARY KEY, body TEXT);
CREATE TABLE scopes (prefix TEXT, number INT, stable INT, guards INT, PRIMARY KEY (prefix, number))
    WITHOUT ROWID;
CREATE TABLE links (target TEXT, relation TEXT, number INT, page TEXT, PRIMARY KEY (target, relation, number))
    WITHOUT ROWID;
CREATE INDEX records_by_id ON records (id);
CREATE INDEX records_by_title ON records (title);
CREATE INDEX moment_records ON records (number) WHERE moments;
CREATE INDEX commit_records ON records (number) WHERE commits;
CREATE INDEX following_records ON records (number) WHERE follows;
CREATE INDEX binding_records ON records (number) WHERE binding;
CREATE INDEX scopes_by_number ON scopes (number);
CREATE INDEX links_by_page ON links (page);
CREATE INDEX links_by_number ON links (number);
"""


def create(db: Connection) -> None:
    db.executescript(_SCHEMA)
    postings.create(db)


def create_for_checks(db: Connection, records: Iterable[Record], ignores_case: bool) -> None:
    """Make and fill the tables that judging needs. The word index would take ten times as long."""
    db.executescript(_SCHEMA)
    for number, record in enumerate(records, 1):
        _insert(db, number, 0, record, ignores_case)


def put_part(db: Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO parts VALUES (?, ?)", (name, marshal.dumps(value)))  # type: ignore[arg-type]


def get_part(db: Connection, name: str, default: Any) -> Any:
    row = db.execute("SELECT value FROM parts WHERE name = ?", (name,)).fetchone()
    return marshal.loads(row[0]) if row else default


def add(db: Connection, records: Iterable[tuple[int, int, Record]], ignores_case: bool) -> None:
    """Store records, each given with its number and its file's stamp. Only one is in memory at a time."""

    def stored() -> Iterator[tuple[int, Record]]:
        for number, stamp, record in records:
            _insert(db, number, stamp, record, ignores_case)
            yield number, record

    postings.update(db, stored(), ())


def remove(db: Connection, numbers: list[int]) -> None:
    for table in ("records", "bodies", "scopes", "links"):
        db.executemany(f"DELETE FROM {table} WHERE number = ?", [(number,) for number in numbers])
    postings.update(db, (), numbers)


def kinds_in_force(db: Connection) -> dict[str, Any]:
    """Return the attributes of a `Cache` that tell which work its rules ask of a hook."""
    return {
        "moment_rules": [number for (number,) in db.execute("SELECT number FROM records WHERE moments")],
        "judges_commits": bool(db.execute("SELECT 1 FROM records WHERE commits LIMIT 1").fetchall()),
        "exempts_commands": bool(db.execute("SELECT 1 FROM records WHERE exempts LIMIT 1").fetchall()),
    }


def restamp(db: Connection, number: int, stamp: int) -> None:
    db.execute("UPDATE records SET stamp = ? WHERE number = ?", (stamp, number))


def _insert(db: Connection, number: int, stamp: int, record: Record, ignores_case: bool) -> None:
    from pathrule.index.compile import cached_fields
    from pathrule.records.links import links, page_name

    fields = cached_fields(record, ignores_case)
    stable = record.status == "stable"
    binding = stable and record.enforcement != "advisory"
    # Of records that share a title, a link means one in force, and one that the whole team has.
    rank = 2 * (not stable) + (record.layer != "team")
    row = (
        number,
        _key(record.id),
        _key(record.title),
        rank,
        bool(record.checks),
        binding,
        stable and not fields["triggers"].isdisjoint(MOMENTS),
        stable and COMMIT in fields["triggers"],
        any(check.exempt_commands for check in record.checks),
        bool(fields["follows"]),
        stamp,
        marshal.dumps(fields),
    )
    db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    db.execute("INSERT INTO bodies VALUES (?, ?)", (number, storable(record.body)))
    for prefix in {storable("/".join(literal_prefix(pattern))) for pattern in fields["patterns"]}:
        db.execute("INSERT INTO scopes VALUES (?, ?, ?, ?)", (prefix, number, stable, fields["guards_files"]))
    for relation, target in links(record):
        # Only its very id can replace a record.
        page = None if relation == "supersedes" else _key(" ".join(page_name(target).split()))
        db.execute("REPLACE INTO links VALUES (?, ?, ?, ?)", (_key(target), storable(relation), number, page))


def _key(record_id: str) -> str:
    return storable(fold(record_id, True))
