"""Reads one work tree's compiled records.

The cache is an SQLite file that never changes once it is in place: `pathrule.index` builds the next
one beside it and renames that over it. So readers need no lock, and each sees one whole state.
"""

from __future__ import annotations

import marshal
import os
import sys

from pathrule.base.globs import LastNames, covers, fold
from pathrule.base.places import cache_folder, digest
from pathrule.base.request import variable
from pathrule.base.stamps import all_unchanged, stat_fingerprint
from pathrule.base.stdlib import Database, DatabaseError
from pathrule.cache.record import CachedRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from sqlite3 import Connection
    from typing import Any

    from pathrule.base.globs import Parts, Pattern

CHECKSUM_AT = 60
"""Where SQLite's header leaves four bytes to the application, as `user_version`."""
SEALED_AT = 1_000_000_000
"""The modification time that a finished cache is given, so that any later write to it shows."""

_ENTRIES = "SELECT number, stamp, fields FROM records"
_IN_SCOPE = "SELECT number FROM scopes WHERE prefix IN ({})"
_COMPILING = ("checks/kinds", "index", "search")
"""The packages whose code decides what a cache holds."""
_LINKS = """
    SELECT number, relation, target, coalesce(
        (SELECT id FROM records WHERE id = target),
        (SELECT id FROM records WHERE id = page),
        (SELECT id FROM records AS titled WHERE title IN (target, page) AND page NOT NULL
            ORDER BY rank, id LIMIT 1),
        target
    ) AS id FROM links
"""
"""A link means the record with that id, or else with that title. `page` is its target without a heading."""
_NAMING = """
    WHERE target = ?1 OR page = ?1 OR target IN (SELECT title FROM records WHERE id = ?1)
        OR page IN (SELECT title FROM records WHERE id = ?1)
"""
_INSTALLATION = f"{__file__} {os.stat(__file__).st_mtime_ns}"
"""Taken on loading: a server that outlives an upgrade goes on compiling records in its old way."""


class DamagedCache(Exception):
    """The cache file is missing, torn or another installation's, and must be built anew."""


DAMAGE = (DamagedCache, DatabaseError)
"""What reading a damaged cache raises. Ranking asks the database directly."""


class Cache:
    """An open cache: one work tree's records, and the facts about its store that hooks need."""

    root: str
    signature: tuple[object, ...]
    generation: int
    """Differs whenever a record does."""
    watched: dict[str, int]
    """The stamps that every call compares: of the config, the record folders and unreadable records."""
    workspace_key: str
    """Names the activity log: the workspace id, where there is one."""
    ignores_case: bool
    hold: str
    budgets: dict[str, int]
    record_count: int
    is_partial: bool
    """Some records are yet to be read."""
    moment_rules: list[int]
    """The numbers of the rules in force that ask what a session has done. Without any, none is followed."""
    judges_commits: bool
    """Whether a rule in force is about commit messages."""
    exempts_commands: bool
    """Whether some rule lets a command of its naming change what it guards."""
    has_binding_rules: bool
    rule_places: list[str]
    """The folders and files, by absolute path, where a change could lift a binding rule."""
    guarded_folders: list[str]
    """A few paths that between them hold all that any check guards against writing. "" is the root."""
    hook_files: list[str]
    """The clients' files that register hooks or can turn them off, from a root or a user's folder."""
    client_homes: dict[str, str]
    """For each variable that moves a client's user-level folder, that folder's usual name."""
    problems: list[str]
    """The first few faults in records and the config, worded for the user."""
    damaged_rules: list[str]
    """Those of them that damage an `ask` or `strict` rule."""

    def __init__(self, db: Connection, file: str = "") -> None:
        """`file` is empty for a cache that could only be built in memory."""
        self.db = db
        self.file = file
        self._by_prefix: dict[str, list[tuple[int, int, dict[str, Any]]]] = {}
        self._last_names: dict[tuple[Pattern, ...], LastNames] = {}
        self.__dict__.update(self.part("head"))

    @property
    def watches_commands(self) -> bool:
        """Whether the after-command gate has anything to judge."""
        return bool(self.guarded_folders) or self.judges_commits

    @classmethod
    def open(cls, root: str, file: str = "") -> Cache:
        file = file or cache_file(root)
        escaped = file.replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        try:
            db = Database(
                f"file:///{escaped.lstrip('/')}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
        except DatabaseError as error:
            raise DamagedCache(str(error)) from error
        cache = cls(db, file)
        if cache.signature != signature(root):
            raise DamagedCache("it was built for another installation")
        return cache

    def is_current(self, *sweeps: str) -> bool:
        """Whether the watched paths are unchanged, and all the files of each sweep: `rules` or `others`."""
        is_unchanged = all(stat_fingerprint(path) == was for path, was in self.watched.items())
        return is_unchanged and self.is_unedited(*sweeps)

    def is_unedited(self, *sweeps: str) -> bool:
        """Whether all the files of each sweep still have their stamps."""
        return all(all_unchanged(*group) for sweep in sweeps for group in self.part(f"stamps of {sweep}"))

    def seems_intact(self) -> bool:
        """As `is_intact`, but a file that nothing has written to is not read."""
        try:
            return os.stat(self.file).st_mtime == SEALED_AT or self.is_intact()
        except OSError:
            return not self.file

    def is_intact(self) -> bool:
        """Whether the file still has the bytes that were written. It reads them all, so few calls ask."""
        try:
            return not self.file or len(set(checksums(self.file))) == 1
        except OSError:
            return False

    def parts(self, relative: str) -> Parts:
        """A path from the root, in the form that patterns are matched against."""
        return tuple(filter(None, fold(relative, self.ignores_case).split("/")))

    def covering(self, parts: Parts) -> list[CachedRecord]:
        """The records, of any status, whose scope holds this path."""
        return [entry for entry in self.near(parts) if entry.covers(parts)]

    def near(self, parts: Parts) -> list[CachedRecord]:
        """The records with a scope that starts at this path or above it."""
        found = {row[0]: row for prefix in _prefixes(parts) for row in self._starting_at(prefix)}
        return [CachedRecord(self, *found[number]) for number in sorted(found)]

    def _starting_at(self, prefix: str) -> list[tuple[int, int, dict[str, Any]]]:
        """The number, stamp and fields of each record with a scope that starts here. They are read once."""
        if prefix not in self._by_prefix:
            rows = self.rows(f"{_ENTRIES} WHERE number IN ({_IN_SCOPE.format('?')})", (prefix,))
            self._by_prefix[prefix] = [(number, was, unpack(fields)) for number, was, fields in rows]
        return self._by_prefix[prefix]

    def names_that_matter(self, folder: Parts) -> tuple[set[str], LastNames]:
        """The names in a folder that may have other records than the folder has.

        First come those where a scope starts, and then those that a wildcard or an exclusion may match.
        """
        start = "".join(f"{name}/" for name in folder)
        inside = self.rows(
            "SELECT DISTINCT prefix FROM scopes WHERE prefix BETWEEN ? AND ?", (start, start + "\U0010ffff")
        )
        patterns = tuple(
            pattern
            for entry in self.near(folder)
            for cue, pattern in entry.selective_patterns
            if not cue or (cue in start and covers(pattern[:-1], folder))
        )
        if patterns not in self._last_names:
            self._last_names[patterns] = LastNames(patterns)
        return {prefix[len(start) :].partition("/")[0] for (prefix,) in inside}, self._last_names[patterns]

    def below(self, parts: Parts, *, checked_only: bool = False) -> list[CachedRecord]:
        """The records whose scope could hold this folder or something inside it."""
        prefixes = _prefixes(parts)
        start = prefixes[-1] + "/" if parts else ""
        scopes = _IN_SCOPE.format(_marks(prefixes)) + " OR prefix BETWEEN ? AND ?"
        found = self._entries(
            f"WHERE checked >= {checked_only:d} AND number IN ({scopes})",
            [*prefixes, start, start + "\U0010ffff"],
        )
        return [entry for entry in found if entry.reaches_below(parts)]

    def entries(self) -> list[CachedRecord]:
        return self._entries("ORDER BY id", ())

    def following(self) -> list[CachedRecord]:
        """Return the records, of any status, that follow an instruction file."""
        return self._entries("WHERE follows", ())

    def by_id(self, record_id: str) -> list[CachedRecord]:
        """Return the records with this id, in any case. Two files may share an id."""
        return self._entries("WHERE id = ?", (fold(record_id, True),))

    def by_number(self, numbers: Iterable[int]) -> list[CachedRecord]:
        return [entry for number in numbers for entry in self._entries("WHERE number = ?", (number,))]

    def linking_to(self, record_id: str) -> list[tuple[str, CachedRecord]]:
        """Each record that links to this one, with the relation: its own, `mentions` or `supersedes`."""
        key = fold(record_id, True)
        links = self.rows(f"SELECT DISTINCT relation, number FROM ({_LINKS} {_NAMING}) WHERE id = ?1", (key,))
        return [(relation, entry) for relation, number in links for entry in self.by_number([number])]

    def links(self, number: int | None = None) -> list[tuple[int, str, str, str]]:
        """Return one record's links, or all: the record's number, the relation, the target and the id meant.

        The target is as it was typed. Like the id, it is in lower case.
        """
        return self.rows(_LINKS) if number is None else self.rows(f"{_LINKS} WHERE number = ?", (number,))

    def body(self, number: int) -> str:
        return str(self.rows("SELECT body FROM bodies WHERE number = ?", (number,))[0][0])

    def part(self, name: str) -> Any:
        """A value that describes the store as a whole. `pathrule.index.summary` makes them."""
        rows = self.rows("SELECT value FROM parts WHERE name = ?", (name,))
        return unpack(rows[0][0] if rows else b"")

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            return self.db.execute(query, values).fetchall()
        except UnicodeEncodeError:
            return self.rows(
                query, [storable(value) if isinstance(value, str) else value for value in values]
            )
        except DatabaseError as error:
            raise DamagedCache(str(error)) from error

    def _entries(self, condition: str, values: Sequence[object]) -> list[CachedRecord]:
        rows = self.rows(f"{_ENTRIES} {condition}", values)
        return [CachedRecord(self, number, was, unpack(fields)) for number, was, fields in rows]


def cache_file(root: str) -> str:
    """Return the path of a work tree's cache.

    Each installation has its own, so that two of them neither use nor keep rebuilding each other's.
    """
    return os.path.join(cache_folder(), f"{digest(root + _INSTALLATION)}.db")


def signature(root: str) -> tuple[object, ...]:
    """All that a cache depends on besides the records. The stamps change with every upgrade of pathrule."""
    package = os.path.dirname(os.path.dirname(__file__))
    code = [stat_fingerprint(path) for path in (__file__, *(f"{package}/{name}" for name in _COMPILING))]
    return root, code, sys.hexversion, variable("HOME"), variable("XDG_DATA_HOME")


def checksums(file: str) -> tuple[bytes, bytes]:
    """Return the checksum that a cache file holds, and the one that its content has."""
    from zlib import crc32

    with open(file, "rb", buffering=0) as stream:
        before, stored = stream.read(CHECKSUM_AT), stream.read(4)
        actual = crc32(before)
        while chunk := stream.read(2**16):
            actual = crc32(chunk, actual)
    return stored, actual.to_bytes(4)


def storable(text: str) -> str:
    """Return the text as valid Unicode, which SQLite needs and a file's name need not be."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def unpack(blob: bytes) -> Any:
    try:
        return marshal.loads(blob)
    except (EOFError, ValueError, TypeError) as error:
        raise DamagedCache(str(error)) from error


def _prefixes(parts: Parts) -> list[str]:
    return ["/".join(parts[:depth]) for depth in range(min(len(parts), 200) + 1)]


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))
