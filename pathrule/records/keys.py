"""Finds a record's fields in its header, however their keys are spelled and wherever they have slipped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import get_args

from pathrule.checks.kinds import KINDS
from pathrule.records.checks import CHECK_KEYS
from pathrule.records.header.document import MERGE_MARKER, Document, read_header
from pathrule.records.header.fields import Faults, from_json
from pathrule.records.header.spelling import Vocabulary, normalise_key
from pathrule.records.header.values import Fields, HeaderError, Text, Value, text_at
from pathrule.records.model import Enforcement, RecordType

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
ONLY_AT_THE_TOP = ("type", "name", "description", "metadata")
"""Under `metadata`, these are someone else's."""
PLAIN_KEYS = frozenset(map(normalise_key, (*KEYS.words, "path", "glob", "globs", "apply_to", "strict")))


def our_fields(document: Document, kind: RecordType, faults: Faults) -> dict[str, Value]:
    """Return the header's values under our spelling of their keys. Raises HeaderError."""
    header = _with_metadata(read_header(document, PLAIN_KEYS))
    fields, others = faults.known(header, KEYS)
    for key in others:
        # Other tools have a `scope` of their own, such as `project`.
        if (word := KEYS.meant(key)) and header[key] != fields[word] and normalise_key(key) != "scope":
            faults.note(key.line, f"`{key}` is ignored beside `{word}`", "Merge them, or rename it")
    # Overlooking one of these, where it is misplaced, would widen the scope or turn a rule off.
    vital = ("paths", "enforcement", "checks") if kind == "rule" else ("paths",)
    _refuse_indented(header, set(vital).difference(fields))
    if of_a_check := [key for key in others if CHECK_KEYS.exact(key)]:
        fields["checks"] = _misplaced_check(header, of_a_check, "checks" in fields, faults)
    _inspect_body(document, set(vital).difference(fields), faults)
    return fields


def other_keys(header: Fields) -> set[str]:
    """Return the keys that give no field, at the top or under `metadata`, of a record that loads."""
    _, others = Faults("").known(_with_metadata(header), KEYS)
    return {key for key in others if not CHECK_KEYS.exact(key)}


def _with_metadata(header: Fields) -> Fields:
    """Return the header with our keys under `metadata`, where a skill has them, lifted to the top."""
    if not isinstance(metadata := header.find("metadata"), Fields):
        return header
    merged = Fields(header)
    merged.repeats = header.repeats + metadata.repeats
    for key, value in metadata.items():
        name = text_at(key.line, "sources") if key == "source" else key
        if KEYS.exact(name) not in ONLY_AT_THE_TOP:
            merged.add(name, value if KEYS.exact(name) == "title" else from_json(value))
    return merged


def _refuse_indented(header: Fields, missing: set[str]) -> None:
    for value in header.values() if missing else ():
        for key in value if isinstance(value, Fields) else ():
            if normalise_key(key) in missing:
                raise HeaderError(
                    key.line, f"`{key}` is indented under another key", "Start the line with it"
                )


def _misplaced_check(header: Fields, keys: list[Text], has_checks: bool, faults: Faults) -> Fields:
    first = keys[0]
    if has_checks:
        raise HeaderError(first.line, f"`{first}` stands outside `checks`", "Indent it under its check")
    faults.note(first.line, f"`{first}` is read as a check", "Move it into a list under `checks`")
    check = Fields({key: header[key] for key in keys})
    check.line = first.line
    return check


def _inspect_body(document: Document, missing: set[str], faults: Faults) -> None:
    """Report a merge conflict in the body, and refuse header lines that have slipped into it."""
    body = document.body
    if "<<<<<<<" in body and (marker := MERGE_MARKER.search(body)):
        line = document.body_line + body.count("\n", 0, marker.start())
        if not document.opening:
            raise HeaderError(line, "the file has a merge conflict", "Resolve it")
        if body.count("```", 0, marker.start()) % 2 == 0:
            faults.note(line, "the body has a merge conflict", "Resolve it", vital=True)
    for line, key, field in misplaced_fields(document) if missing else ():
        if field in missing:
            remedy = "Put it between two lines of --- at the very top of the file"
            raise HeaderError(line, f"`{key}` stands outside the header", remedy)


_OPENING_LINES = 12
_ENTRY = re.compile(r"(\w+) ?[:=](.*)")
_FENCE = re.compile(r"-{3,}\s*|\+{3}\s*")
_PATH = r"""(?>"[^"]*"|'[^']*'|[^\s,]++(?<![\w`][.:]))"""
_SHAPES = {
    "paths": re.compile(rf"(?:- )?(?:\[.*\]|\[|{_PATH}(?:, ?{_PATH})*)(?:\s+#.*)?$"),
    "enforcement": re.compile(rf"(?i)\W?(?:{'|'.join(get_args(Enforcement))})\W?(?:\s+#.*)?$"),
    "checks": re.compile(rf"\W*(?:{'|'.join(KINDS)})\W? ?[:=]"),
}
_FIELDS = {field: field for field in _SHAPES} | dict.fromkeys(("path", "glob", "globs", "applyto"), "paths")


def misplaced_fields(document: Document) -> Iterator[tuple[int, str, str]]:
    """Yield each header line at the start of the body: its number, its key as typed, and the field meant."""
    lines = document.body.split("\n", _OPENING_LINES)[:_OPENING_LINES]
    for at, line in enumerate(lines):
        if line.startswith("```") and (document.opening or at):
            return
        if not (entry := _ENTRY.match(line)) or not (field := _FIELDS.get(entry[1].lower())):
            continue
        below = list(takewhile(str.strip, lines[at + 1 :]))
        value = (entry[2].strip() or "".join(below[:1])).strip()
        # Below a header, `Path: src/a.py` is a label within the text.
        is_label = bool(document.opening) and entry[1] == "Path"
        if any(map(_FENCE.fullmatch, below)) or (_SHAPES[field].match(value) and not is_label):
            yield document.body_line + at, entry[1], field
