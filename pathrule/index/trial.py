"""A cache of given records that need not be on disk, to try them out."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

from pathrule.cache.reader import Cache
from pathrule.index import tables
from pathrule.records.model import Record


def trial_cache(root: str, records: Iterable[Record], *, ignores_case: bool = False) -> Cache:
    """Return a cache in memory of the given records, with only what checks need."""
    db = sqlite3.connect(":memory:")
    tables.create(db)
    tables.add(db, ((number, 0, record) for number, record in enumerate(records, 1)), ignores_case)
    tables.put_part(db, "head", {"root": root, "ignores_case": ignores_case, "has_binding_rules": False})
    return Cache(db)
