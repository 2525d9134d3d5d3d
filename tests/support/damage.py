"""Damages a cache so that it opens, and fails only when a record's body is read."""

import contextlib
import sqlite3

from pathrule.cache.reader import cache_file
from pathrule.index.refresh import fresh_cache


def damage_cache(repo):
    while not fresh_cache(str(repo.root)).is_current():
        pass  # A file that has only just changed would have the cache rebuilt anyway.
    with contextlib.closing(sqlite3.connect(cache_file(str(repo.root)))) as db:
        db.executescript("DROP TABLE bodies")
