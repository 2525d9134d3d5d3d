"""Reads a record file.

A slip is read as what was meant where that is safe, and reported. Where a guess could widen the scope
or change what is enforced, the record is not loaded, and that is reported.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, get_args

from pathrule.base.stdlib import short_hash
from pathrule.records.checks import read_checks
from pathrule.records.decoding import NotText, decode
from pathrule.records.examples import read_examples
from pathrule.records.files import read_limited
from pathrule.records.header.document import Document, split
from pathrule.records.header.fields import Faults, as_instant, as_list, as_prose, as_words, is_blank
from pathrule.records.header.spelling import Vocabulary
from pathrule.records.header.values import HeaderError, Text, Value
from pathrule.records.keys import our_fields
from pathrule.records.layout import FOLDERS, RecordFile
from pathrule.records.model import Enforcement, Priority, Problem, Record, RecordType, Status
from pathrule.records.provenance import read_ids, read_links, read_signoffs, read_sources
from pathrule.records.scope_fields import read_scope

MAX_RECORD_BYTES = 2**20

_TYPES = Vocabulary(get_args(RecordType), {"memory": "memories"})
_PRIORITIES = Vocabulary(get_args(Priority), {"high": "critical highest urgent", "medium": "normal"})
ENFORCEMENTS = Vocabulary(
    get_args(Enforcement),
    {"strict": "block blocking deny error true yes", "ask": "confirm", "advisory": "warn warning false no"},
)
_STATUSES = Vocabulary(
    get_args(Status),
    {"stable": "active accepted", "deprecated": "inactive archived disabled", "draft": "unstable"},
)
_HEADING_OR_CODE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|^#{1,6}[ \t]+(?P<heading>[^\n]+)")
_LISTS = ("examples", "links", "verified", "sources", "supersedes", "tags")


def version_of(data: bytes) -> str:
    return short_hash(data)


def load_record(file: RecordFile) -> tuple[Record | None, list[Problem]]:
    """Read and parse a record file. It never raises, and a file that has just gone is no problem."""
    try:
        return parse_record(read_limited(file.path, MAX_RECORD_BYTES), file)
    except FileNotFoundError:
        return None, []
    except OSError as error:
        return None, [_unreadable(file, error.strerror)]


def parse_record(data: bytes, file: RecordFile) -> tuple[Record | None, list[Problem]]:
    """Return the record in these bytes, and its faults. Without a record, the first problem says why."""
    if len(data) > MAX_RECORD_BYTES:
        return None, [_unreadable(file, f"it is larger than the limit of {MAX_RECORD_BYTES:,} bytes")]
    faults = Faults(file.path)
    try:
        decoded = decode(data)
        if decoded.doubtful:
            faults.note(0, "the file is not UTF-8, and may be misread as Windows-1252", "Save it as UTF-8")
        return _Reading(split(decoded.text), file, faults).record(version_of(data)), faults.problems
    except NotText as error:
        return None, [_unreadable(file, str(error))]
    except HeaderError as error:
        faults.caught(error, f"{file.type} {file.id} is not loaded")
        return None, faults.problems[-1:]


def tidy_body(body: str) -> str:
    """Strip the blank lines at either end. The first line keeps its indentation."""
    start = len(body) - len(body.lstrip())
    return body[body.rfind("\n", 0, start) + 1 :].rstrip()


def default_title(body: str, record_id: str) -> str:
    """The first heading, or else the id."""
    words = next(filter(None, (found["heading"] for found in _HEADING_OR_CODE.finditer(body))), "").split()
    is_closed = len(words) > 1 and not words[-1].strip("#")
    return " ".join(words[:-1] if is_closed else words) or record_id


def _unreadable(file: RecordFile, cause: str | None) -> Problem:
    message = f"{file.type} {file.id} is not loaded: {cause}"
    return Problem(file.path, 0, message, "Save it as a readable UTF-8 file of at most 1 MiB")


class _Reading:
    def __init__(self, document: Document, file: RecordFile, faults: Faults) -> None:
        self.document = document
        self.file = file
        self.faults = faults
        self.fields = our_fields(document, file.type, faults)

    def record(self, version: str) -> Record:
        kind, body = self._type(), tidy_body(self.document.body)
        details = self._details()
        title = " ".join(details.pop("title", "").split()) or default_title(body, self.file.id)
        if kind == "skill" and not details.get("description"):
            self.faults.note(
                0, "the skill has no `description`", "Say in one what it does and when to use it"
            )
        status = self.faults.choice(self.fields.get("status"), "status", _STATUSES)
        paths, exclude = read_scope(self.fields, self.file, self.faults)
        details |= {
            "status": status or "stable",
            "paths": paths,
            "exclude": exclude,
            **self._enforcement(kind, paths),
        }
        return Record(self.file.id, kind, title, body, self.file.layer, self.file.path, version, **details)

    def _type(self) -> RecordType:
        """Return the record's type. A rule by its folder or by its header is a rule, so no check is lost."""
        kind, value = self.file.type, self.fields.get("type")
        if value is None or is_blank(value):
            return kind
        stated = self.faults.word(value, _TYPES) if isinstance(value, Text) else None
        if stated != kind:
            kind = "rule" if (kind, stated) == ("memory", "rule") else kind
            message = (
                f"`type` disagrees with the folder {FOLDERS[self.file.type]}/, so this is read as a {kind}"
            )
            self.faults.note(value.line, message, "Move the file, or correct `type`")
        return kind

    def _details(self) -> dict[str, Any]:
        """The fields that the record can do without."""
        details = {}
        for key, value in self.fields.items():
            try:
                if key in _DETAILS:
                    details[key] = _DETAILS[key](value, self.faults)
            except HeaderError as error:
                self.faults.caught(error, f"`{key}` is ignored", unread=key in _LISTS)
        return details

    def _enforcement(self, kind: RecordType, paths: tuple[str, ...]) -> dict[str, Any]:
        level, listed = self.fields.get("enforcement"), self.fields.get("checks")
        enforcement = self.faults.choice(level, "enforcement", ENFORCEMENTS) or "advisory"
        if kind != "rule":
            if value := listed or (level if enforcement != "advisory" else None):
                remedy = "Move the file to rules/, with `type: rule`"
                self.faults.note(value.line, f"this is a {kind}, and only rules are enforced", remedy)
            return {}
        if level is not None and is_blank(level):
            self.faults.note(
                level.line,
                "`enforcement` is empty, so the rule only warns",
                f"Use {ENFORCEMENTS}",
                vital=True,
            )
        if level and enforcement != "advisory" and not as_list(listed):
            message = (
                f"rule {self.file.id} has `enforcement: {enforcement}` but no checks, so it stops nothing"
            )
            self.faults.note(level.line, message, "Add `checks`, or make it advisory", vital=True)
        return {"enforcement": enforcement, "checks": read_checks(listed, self.file.id, self.faults, paths)}


_DETAILS: dict[str, Callable[[Value, Faults], object]] = {
    "title": lambda value, _: as_prose(value, "title"),
    "description": lambda value, _: as_prose(value, "description"),
    "priority": lambda value, faults: faults.choice(value, "priority", _PRIORITIES) or "medium",
    "examples": read_examples,
    "tags": lambda value, _: tuple(dict.fromkeys(map(str, as_words(value, "tags")))),
    "links": lambda value, _: read_links(value),
    "stale_after": lambda value, _: as_instant(value, "stale_after"),
    "generated": lambda value, _: next(iter(read_signoffs(value, "generated")), None),
    "verified": lambda value, _: read_signoffs(value, "verified"),
    "sources": lambda value, _: read_sources(value),
    "supersedes": lambda value, _: read_ids(value, "supersedes"),
}
