"""Brings a cache's tables in line with the files, reading only those whose stamp has changed."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import TYPE_CHECKING

from pathrule.index import tables
from pathrule.index.loading import load_all
from pathrule.index.summary import Known, summarise
from pathrule.index.survey import Survey, stamp_to_keep
from pathrule.records.layout import RecordFile

if TYPE_CHECKING:
    from pathrule.records.model import Record


def outdated(survey: Survey, known: Known) -> list[RecordFile]:
    """Return the files that are new or have changed since they were read."""
    return [
        file
        for path, file in survey.files.items()
        if not file.is_settled or path not in known or known[path][0] != file.stamp
    ]


def update(db: Connection, survey: Survey, known: Known, to_read: list[RecordFile]) -> None:
    """Read `to_read` into the tables and drop what is gone. `known`, which lists their files, changes too."""
    first_number = last_number = tables.get_part(db, "last number", 0)
    removed = [known.pop(path)[2] for path in known.keys() - survey.files.keys()]

    def changed() -> Iterator[tuple[int, int, Record]]:
        nonlocal last_number
        for file, (record, problems) in zip(to_read, load_all(to_read), strict=True):
            stamp = stamp_to_keep(file)
            _, version, number, _ = known.get(file.path, (0, "", 0, ()))
            if record and record.version == version:
                tables.restamp(db, number, stamp)
            else:
                removed.append(number)
                number = last_number = last_number + 1
                if record:
                    yield number, stamp, record
            faults = tuple((problem.line, problem.message, problem.remedy) for problem in problems)
            known[file.path] = (stamp, record.version, number, faults) if record else (stamp, "", 0, faults)

    with _collector_paused():
        tables.add(db, changed(), survey.ignores_case)
    tables.remove(db, [number for number in removed if number])
    tables.put_part(db, "last number", last_number)
    tables.put_part(db, "files", known)
    summarise(db, survey, known, changed=bool(removed) or last_number != first_number)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Turn the garbage collector off for the block: a build makes millions of objects and few cycles."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
