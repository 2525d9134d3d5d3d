"""Brings a cache's tables in line with the files, reading only those whose stamp has changed."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from sqlite3 import Connection
from typing import TYPE_CHECKING

from pathrule.index import tables
from pathrule.index.summary import Known, is_damaged, stored_faults, summarise
from pathrule.index.survey import Survey, stamp_to_keep
from pathrule.records.layout import RecordFile
from pathrule.records.model import Problem, Record

if TYPE_CHECKING:
    from pathrule.index.damaged_rules import Loaded

_LONG_BUILD = 5000
_FILES_A_BATCH = 200


def outdated(survey: Survey, known: Known) -> list[RecordFile]:
    """Return the files that are new or have changed, and damaged rules, which a commit may have settled."""
    return [
        file
        for path, file in survey.files.items()
        if not file.is_settled
        or path not in known
        or known[path][0] != file.stamp
        or is_damaged(known[path][3])
    ]


def update(db: Connection, survey: Survey, known: Known, to_read: list[RecordFile]) -> None:
    """Read `to_read` into the tables and drop what is gone. `known`, which lists their files, changes too."""
    first_number = last_number = tables.get_part(db, "last number", 0)
    removed = [known.pop(path)[2] for path in known.keys() - survey.files.keys()]
    doubtful: dict[RecordFile, Loaded] = {}

    def changed() -> Iterator[tuple[int, int, Record]]:
        nonlocal last_number
        for file, (loaded, needs_history) in zip(to_read, load_all(to_read), strict=True):
            record, problems = loaded
            if needs_history:
                doubtful[file] = loaded
            stamp = stamp_to_keep(file)
            _, version, number, _ = known.get(file.path, (0, "", 0, ()))
            if record and record.version == version:
                tables.restamp(db, number, stamp)
            else:
                removed.append(number)
                number = last_number = last_number + 1
                if record:
                    yield number, stamp, record
            faults = stored_faults(problems)
            known[file.path] = (stamp, record.version, number, faults) if record else (stamp, "", 0, faults)

    with collector_paused():
        tables.add(db, changed(), survey.ignores_case)
    if doubtful:
        from pathrule.index.damaged_rules import lost_since_commit

        for file, problems in lost_since_commit(survey.root, doubtful).items():
            known[file.path] = (*known[file.path][:3], stored_faults(problems))
    tables.remove(db, [number for number in removed if number])
    tables.put_part(db, "last number", last_number)
    tables.put_part(db, "files", known)
    summarise(db, survey, known, changed=bool(removed) or last_number != first_number)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turn the garbage collector off for the block: work on all records makes many objects, few cycles."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def load_all(files: list[RecordFile]) -> Iterator[tuple[Loaded, bool]]:
    """Yield what `damaged_rules.examine` makes of each file, in order."""
    if len(files) < _LONG_BUILD:
        yield from map(_load, files)
        return
    import logging

    for done, loaded in enumerate(_load_ahead(files)):
        if done % (len(files) // 10 + 1) == 0:
            logging.getLogger("pathrule.progress").info("Indexing records: %d of %d", done, len(files))
        yield loaded


def _load_ahead(files: list[RecordFile]) -> Iterator[tuple[Loaded, bool]]:
    """Load the files in a forked process where that is safe, and else in this one.

    A fresh interpreter is never used, since it would import from the repository's folder.
    """
    import multiprocessing
    import threading

    pool = None
    if sys.platform == "linux" and threading.active_count() == 1:
        with suppress(OSError):  # A sandbox may have no semaphores.
            pool = multiprocessing.get_context("fork").Pool(1)
    if pool is None:
        yield from map(_load, files)
        return
    with pool:
        # One batch ahead and no more, so that memory stays flat.
        batches = (files[at : at + _FILES_A_BATCH] for at in range(0, len(files), _FILES_A_BATCH))
        asked = (pool.map_async(_load, batch, _FILES_A_BATCH) for batch in batches)
        for this, _ in pairwise(chain(asked, [None])):
            yield from this.get() if this else ()


def _load(file: RecordFile) -> tuple[Loaded, bool]:
    """Load one file. A crash of the reader becomes that file's problem, so the other records still load."""
    from pathrule.index.damaged_rules import examine
    from pathrule.records.reader import load_record

    try:
        return examine(file, load_record(file))
    except Exception as error:
        message = f"{file.type} {file.id} is not loaded: reading it failed with {error!r:.200}"
        rule = file.id if file.type == "rule" else ""
        return (None, [Problem(file.path, 0, message, "Simplify its header", damaged_rule=rule)]), False
