"""Reads the record files of a build. A long build reads on a second core, and shows its progress."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise

from pathrule.records.layout import RecordFile
from pathrule.records.model import Problem, Record

Loaded = tuple[Record | None, list[Problem]]

_LONG_BUILD = 5000
_FILES_A_BATCH = 200


def load_all(files: list[RecordFile]) -> Iterator[Loaded]:
    """Yield each file's record and problems, in order."""
    if len(files) < _LONG_BUILD:
        yield from map(_load, files)
        return
    import logging

    for done, loaded in enumerate(_load_ahead(files)):
        if done % (len(files) // 10 + 1) == 0:
            logging.getLogger("pathrule.progress").info("Indexing records: %d of %d", done, len(files))
        yield loaded


def _load_ahead(files: list[RecordFile]) -> Iterator[Loaded]:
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


def _load(file: RecordFile) -> Loaded:
    """Load one file. A crash of the reader becomes that file's problem, so the other records still load."""
    from pathrule.records.reader import load_record

    try:
        return load_record(file)
    except Exception as error:
        message = f"{file.type} {file.id} is not loaded: reading it failed with {error!r:.200}"
        return None, [Problem(file.path, 0, message, "Simplify its header")]
