"""A word index in memory, without a repository or a cache."""

import sqlite3

from pathrule.search import postings


def index_of(records):
    """A database in which each record's number is its place in the list."""
    db = sqlite3.connect(":memory:")
    postings.create(db)
    postings.update(db, enumerate(records), [])
    return db
