"""Builds the next cache beside the current one and swaps it in."""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

from pathrule.base.locks import Locked
from pathrule.base.stamps import stat_fingerprint
from pathrule.base.stdlib import Database
from pathrule.cache.reader import CHECKSUM_AT, SEALED_AT, Cache, DamagedCache, cache_file, checksums
from pathrule.index import tables
from pathrule.index.summary import Known
from pathrule.index.survey import Survey
from pathrule.index.update import outdated, update
from pathrule.records.files import replace_file
from pathrule.records.layout import RecordFile
from pathrule.records.model import Problem, Record, RecordType

Chooser = Callable[[list[RecordFile]], list[RecordFile]]
"""Picks which of the outdated files a build reads. It may raise to call the build off."""

TIMEOUT = 600.0
LARGE_STORE = 2000
SWEEP_INTERVAL = 2.0
_RETRY_SECONDS = 3.0
_UNUSABLE = (DamagedCache, sqlite3.DatabaseError, EOFError, ValueError, TypeError, LookupError)
_last_sweep: dict[str, float] = {}


def fresh_cache(root: str, *, thorough: bool = False) -> Cache:
    """The cache of a work tree, up to date with its files.

    Finding an edit in place takes a stat of every file. Unless it is `thorough`, a process that lives on
    does that for a LARGE_STORE only once in SWEEP_INTERVAL seconds. A thorough look verifies the cache too.
    """
    with suppress(DamagedCache):
        cache = Cache.open(root)
        if thorough and not cache.is_intact():
            return rebuild(root)
        lately = time.monotonic() - _last_sweep.get(root, float("-inf")) < SWEEP_INTERVAL
        if lately and not thorough and cache.record_count > LARGE_STORE:
            if cache.is_current():
                return cache
        elif cache.is_current("rules", "others"):
            _last_sweep[root] = time.monotonic()
            return cache
    return rebuild(root)


def large_cache(root: str) -> Cache | None:
    """The cache of a LARGE_STORE as it is on disk, current or not. None for any other store."""
    with suppress(DamagedCache):
        cache = Cache.open(root)
        if cache.record_count > LARGE_STORE and not cache.is_partial:
            return cache
    return None


def problems_in(cache: Cache) -> list[Problem]:
    """Every fault in the config and the records."""
    return [Problem(*fields) for fields in cache.part("problems")]


def build_in_memory(root: str, choose: Chooser = list, only: RecordType | None = None) -> Cache:
    """Build a cache that is never written to disk, of all the records or `only` of one type."""
    db = Database(":memory:", check_same_thread=False)
    tables.create(db)
    survey = Survey.when_git_is_done(root, only)
    _update_until_steady(db, survey, {}, choose(outdated(survey, {})), choose)
    return Cache(db)


def rebuild(
    root: str,
    *,
    timeout: float = TIMEOUT,
    choose: Chooser = list,
    without_disk: Callable[[str], Cache] = build_in_memory,
) -> Cache:
    """Update the cache file and return it. Where it cannot be written, `without_disk` gives the cache.

    Raises TimeoutError if another build outlasts `timeout`.
    """
    file = cache_file(root)
    seen = stat_fingerprint(file)
    try:
        with Locked(f"{file}.lock", timeout):
            with suppress(DamagedCache):
                if stat_fingerprint(file) != seen and (cache := Cache.open(root)).is_current(
                    "rules", "others"
                ):
                    return cache
            try:
                _publish(root, file, Cache.open(root), choose)
            except _UNUSABLE:
                _publish(root, file, None, choose)
            return Cache.open(root)
    except TimeoutError:
        raise
    except (OSError, sqlite3.OperationalError, DamagedCache) as error:
        cache = without_disk(root)
        cause = error.strerror if isinstance(error, OSError) else error
        cache.problems.append(
            f"the cache in {os.path.dirname(file)} cannot be written ({cause}), so calls are slow."
        )
        return cache


def _publish(root: str, file: str, current: Cache | None, choose: Chooser) -> None:
    survey = Survey.when_git_is_done(root)
    if current and (current.ignores_case != survey.ignores_case or not current.seems_intact()):
        current = None
    known: Known = {}
    if current:
        current.rows("PRAGMA cache_size = -100")
        known = current.part("files")
    to_read = choose(outdated(survey, known))  # If it calls the build off, nothing has been copied yet.
    draft = f"{file}.new"
    try:
        with closing(_open_draft(draft, current)) as db:
            if not _update_until_steady(db, survey, known, to_read, choose) and current:
                return  # Rules that are a moment old are safer than some of them missing.
            db.commit()
        _seal(draft)
        replace_file(draft, file)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _update_until_steady(
    db: sqlite3.Connection, survey: Survey, known: Known, to_read: list[RecordFile], choose: Chooser
) -> bool:
    """Update the tables until the rules stay unchanged throughout. Returns False if they never do.

    A checkout deletes a file and writes it anew, and an update in between would lose the rule.
    """
    update(db, survey, known, to_read)
    deadline = time.monotonic() + _RETRY_SECONDS
    while not survey.rules_stood_still():
        if time.monotonic() > deadline:
            return False
        survey = Survey.when_git_is_done(survey.root, survey.only)
        update(db, survey, known, choose(outdated(survey, known)))
    return True


def _seal(draft: str) -> None:
    """Write the file's checksum into it, and set its time to SEALED_AT."""
    with open(draft, "r+b") as file:
        file.seek(CHECKSUM_AT)
        file.write(checksums(draft)[1])
    os.utime(draft, (time.time(), SEALED_AT))


def _open_draft(draft: str, current: Cache | None) -> sqlite3.Connection:
    with suppress(FileNotFoundError):
        os.unlink(draft)
    if current:
        current.db.close()
        shutil.copyfile(current.file, draft)
    db = sqlite3.connect(draft)
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
    if current:
        db.execute("PRAGMA cache_size = -100")  # In kB. An update reads most pages once.
    else:
        tables.create(db)
    return db


def trial_cache(root: str, records: Iterable[Record], *, ignores_case: bool = False) -> Cache:
    """Return a cache in memory of the given records, with only what checks need."""
    db = Database(":memory:", check_same_thread=False)
    tables.create_for_checks(db, records, ignores_case)
    head = {"root": root, "ignores_case": ignores_case, "has_binding_rules": False}
    tables.put_part(db, "head", head | tables.kinds_in_force(db))
    return Cache(db)
