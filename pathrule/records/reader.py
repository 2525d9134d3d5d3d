"""Reads a record file.

A slip is read as what was meant where that is safe, and reported. Where a guess could widen the scope
or change what is enforced, the record is not loaded, and that is reported.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any, get_args

from pathrule.errors import UserError
from pathrule.records.checks import CHECK_KEYS, read_checks, read_examples
from pathrule.records.decoding import NotText, decode
from pathrule.records.fields import Faults, as_instant, as_prose, as_words, from_json, is_blank
from pathrule.records.files import read_limited
from pathrule.records.header import MERGE_MARKER, Document, read_header, split
from pathrule.records.layout import FOLDERS, RecordFile
from pathrule.records.loose import as_paths
from pathrule.records.model import (
    WHOLE_REPOSITORY,
    Enforcement,
    Priority,
    Problem,
    Record,
    RecordType,
    Status,
)
from pathrule.records.provenance import read_ids, read_links, read_sources, read_stamps
from pathrule.records.scopes import MAX_SCOPE_CHARACTERS, normalise_scope
from pathrule.records.spelling import Vocabulary, plain
from pathrule.records.strays import stray_fields
from pathrule.records.values import Fields, HeaderError, Items, Text, Value, text_at
from pathrule.runtime.globs import MAX_ALTERNATIVES, expand_braces
from pathrule.runtime.places import STORE
from pathrule.runtime.stdlib import short_hash

MAX_RECORD_BYTES = 2**20
MAX_PATTERNS = 5000
KEYS = Vocabulary(
    (
        *("type", "title", "name", "description", "paths", "exclude", "priority", "enforcement", "checks"),
        *("examples", "tags", "links", "status", "stale_after", "generated", "verified", "sources"),
        *("supersedes", "metadata"),
    ),
    {
        "paths": "path glob globs apply_to applies_to scope scopes files folder folders dir dirs directory "
        "directories include includes pattern patterns file_match_pattern",
        "exclude": "except ignore exclude_paths",
        "enforcement": "enforce enforced strict",
        "stale_after": "expires",
    },
)

_PLAIN_KEYS = frozenset(map(plain, (*KEYS.words, "path", "glob", "globs", "apply_to", "strict")))
_TYPES = Vocabulary(get_args(RecordType), {"memory": "memories"})
_PRIORITIES = Vocabulary(get_args(Priority), {"high": "critical highest urgent", "medium": "normal"})
_ENFORCEMENTS = Vocabulary(
    get_args(Enforcement),
    {"strict": "block blocking deny error true yes", "ask": "confirm", "advisory": "warn warning false no"},
)
_STATUSES = Vocabulary(
    get_args(Status),
    {"stable": "active accepted", "deprecated": "inactive archived disabled", "draft": "unstable"},
)
_HEADING_OR_CODE = re.compile(r"(?ms)^ *```.*?(?:^ *```|\Z)|^#{1,6}[ \t]+([^\n]+)")
_LISTS = ("examples", "links", "verified", "sources", "supersedes", "tags")


def version_of(data: bytes) -> str:
    return short_hash(data)


def load_record(file: RecordFile) -> tuple[Record | None, list[Problem]]:
    """Never raises. A file that has just gone is no problem."""
    try:
        return parse_record(read_limited(file.path, MAX_RECORD_BYTES), file)
    except FileNotFoundError:
        return None, []
    except OSError as error:
        return None, [_unreadable(file, error.strerror)]


def parse_record(data: bytes, file: RecordFile) -> tuple[Record | None, list[Problem]]:
    """Never raises. Without a record, the first problem says why."""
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
    """Without blank lines at either end. The first line keeps its indentation."""
    start = len(body) - len(body.lstrip())
    return body[body.rfind("\n", 0, start) + 1 :].rstrip()


def default_title(body: str, record_id: str) -> str:
    """The first heading, or else the id."""
    heading = next(filter(None, (found[1] for found in _HEADING_OR_CODE.finditer(body))), "")
    return " ".join(heading.rstrip().removesuffix(" #").split()) or record_id


def _unreadable(file: RecordFile, cause: str | None) -> Problem:
    message = f"{file.type} {file.id} is not loaded: {cause}"
    return Problem(file.path, 0, message, "Save it as a readable UTF-8 file of at most 1 MiB")


def _cost(scope: str) -> int:
    """How many patterns it stands for."""
    try:
        return len(expand_braces(scope[:MAX_SCOPE_CHARACTERS])) if "{" in scope else 1
    except UserError:
        return MAX_ALTERNATIVES


class _Reading:
    def __init__(self, document: Document, file: RecordFile, faults: Faults) -> None:
        self.document = document
        self.file = file
        self.faults = faults
        self.fields = self._fields(read_header(document, _PLAIN_KEYS))

    def record(self, version: str) -> Record:
        self._inspect_body()
        kind, body = self._type(), tidy_body(self.document.body)
        details = self._details()
        title = " ".join(details.pop("title", "").split()) or default_title(body, self.file.id)
        if kind == "skill" and not details.get("description"):
            self.faults.note(
                0, "the skill has no `description`", "Say in one what it does and when to use it"
            )
        status = self.faults.choice(self.fields.get("status"), "status", _STATUSES)
        details |= {"status": status or "stable", **self._scope(), **self._enforcement(kind)}
        return Record(self.file.id, kind, title, body, self.file.layer, self.file.path, version, **details)

    def _fields(self, header: Fields) -> dict[str, Value]:
        """Ours may stand at the top or, as in a skill, under `metadata`."""
        if isinstance(metadata := header.find("metadata"), Fields):
            header.repeats += metadata.repeats
            for key, value in metadata.items():
                name = text_at(key.line, "sources") if key == "source" else key
                if KEYS.exact(name) not in ("type", "name", "description", "metadata"):
                    header.add(name, value if KEYS.exact(name) == "title" else from_json(value))
        fields, others = self.faults.known(header, KEYS)
        for key in others:
            # Other tools have a `scope` of their own, such as `project`.
            if (word := KEYS.meant(key)) and header[key] != fields[word] and plain(key) != "scope":
                self.faults.note(key.line, f"`{key}` is ignored beside `{word}`", "Merge them, or rename it")
        for key in (key for value in header.values() if isinstance(value, Fields) for key in value):
            if self._is_missed(plain(key), fields):
                raise HeaderError(
                    key.line, f"`{key}` is indented under another key", "Start the line with it"
                )
        if stray := Fields({key: header[key] for key in others if CHECK_KEYS.exact(key)}):
            first = next(iter(stray))
            if "checks" in fields:
                raise HeaderError(
                    first.line, f"`{first}` stands outside `checks`", "Indent it under its check"
                )
            self.faults.note(
                first.line, f"`{first}` is read as a check", "Move it into a list under `checks`"
            )
            stray.line = first.line
            fields["checks"] = stray
        return fields

    def _inspect_body(self) -> None:
        """Find what belongs in the header but slipped out of it."""
        body, first_line = self.document.body, self.document.body_line
        if "<<<<<<<" in body and (marker := MERGE_MARKER.search(body)):
            line = first_line + body.count("\n", 0, marker.start())
            if not self.document.opening:
                raise HeaderError(line, "the file has a merge conflict", "Resolve it")
            if body.count("```", 0, marker.start()) % 2 == 0:
                self.faults.note(line, "the body has a merge conflict", "Resolve it")
        for line, key, field in stray_fields(self.document):
            if self._is_missed(field, self.fields):
                remedy = "Put it between two lines of --- at the very top of the file"
                raise HeaderError(line, f"`{key}` stands outside the header", remedy)

    def _is_missed(self, key: str, fields: dict[str, Value]) -> bool:
        """Whether overlooking a misplaced key would widen the scope or turn a rule off."""
        vital = ("paths", "enforcement", "checks") if self.file.type == "rule" else ("paths",)
        return key in vital and key not in fields

    def _type(self) -> RecordType:
        """What is a rule by its folder or by its header is a rule, so that no check is lost."""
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

    def _scope(self) -> dict[str, tuple[str, ...]]:
        value = self.fields.get("paths")
        words = as_paths(value, "paths", self.faults)
        wanted = [word for word in words if not word.startswith("!")]
        unwanted = as_paths(self.fields.get("exclude"), "exclude", self.faults)
        for word in unwanted:
            if word.startswith("!"):
                raise HeaderError(word.line, f"`exclude` cannot bring `{word}` back", "Exclude less instead")
        for word in (word for word in words if word.startswith("!")):
            if not wanted:
                raise HeaderError(
                    word.line, "`paths` only says what to leave out", "Use `exclude`, without `!`"
                )
            self.faults.note(
                word.line, f"`{word}` is read as an exclusion", "Move it to `exclude`, without `!`"
            )
            unwanted.append(text_at(word.line, word[1:]))
        if value is not None and not words and not self._means_no_path(value):
            remedy = "List paths, or write `.` for the whole repository or `[]` for none"
            self.faults.note(value.line, "`paths` is empty, so the record applies to no path", remedy)
        paths = (WHOLE_REPOSITORY,) if value is None else self._scopes(wanted, required=False)
        return {"paths": paths, "exclude": self._scopes(unwanted, required=True)}

    def _means_no_path(self, value: Value) -> bool:
        return not value if isinstance(value, Items) else self.file.type == "skill" and value == ""

    def _scopes(self, words: list[Text], required: bool) -> tuple[str, ...]:
        """Leaving out one of the `required` would widen the scope."""
        scopes = []
        patterns = 0
        root = self.file.path.rpartition(f"{os.sep}{STORE}{os.sep}")[0]
        for word in words:
            try:
                if root.count("/") > 1 and f"{word}/".startswith(f"{root}/"):
                    raise UserError(f"the path '{word}' holds on this machine only")
                scopes.append(normalise_scope(word))
            except UserError as error:
                fault = HeaderError(word.line, str(error), "Write it from the repository's root")
                if required or len(words) == 1:
                    raise fault from None
                self.faults.caught(fault, "it is left out")
            if (patterns := patterns + _cost(word)) > MAX_PATTERNS:
                raise HeaderError(
                    word.line, f"the scope has over {MAX_PATTERNS:,} patterns", "Use `*` or a folder"
                )
        return tuple(dict.fromkeys(scopes))

    def _enforcement(self, kind: RecordType) -> dict[str, Any]:
        level, listed = self.fields.get("enforcement"), self.fields.get("checks")
        enforcement = self.faults.choice(level, "enforcement", _ENFORCEMENTS) or "advisory"
        if kind != "rule":
            if value := listed or (level if enforcement != "advisory" else None):
                remedy = "Move the file to rules/, with `type: rule`"
                self.faults.note(value.line, f"this is a {kind}, and only rules are enforced", remedy)
            return {}
        if level is not None and is_blank(level):
            self.faults.note(
                level.line, "`enforcement` is empty, so the rule only warns", f"Use {_ENFORCEMENTS}"
            )
        if level and enforcement != "advisory" and not listed:
            message = (
                f"rule {self.file.id} has `enforcement: {enforcement}` but no checks, so it stops nothing"
            )
            self.faults.note(level.line, message, "Add `checks`, or make it advisory")
        return {"enforcement": enforcement, "checks": read_checks(listed, self.file.id, self.faults)}


_DETAILS: dict[str, Callable[[Value, Faults], object]] = {
    "title": lambda value, _: as_prose(value, "title"),
    "description": lambda value, _: as_prose(value, "description"),
    "priority": lambda value, faults: faults.choice(value, "priority", _PRIORITIES) or "medium",
    "examples": read_examples,
    "tags": lambda value, _: tuple(dict.fromkeys(map(str, as_words(value, "tags")))),
    "links": lambda value, _: read_links(value),
    "stale_after": lambda value, _: as_instant(value, "stale_after"),
    "generated": lambda value, _: next(iter(read_stamps(value, "generated")), None),
    "verified": lambda value, _: read_stamps(value, "verified"),
    "sources": lambda value, _: read_sources(value),
    "supersedes": lambda value, _: read_ids(value, "supersedes"),
}
