"""Finds the lines at the start of a body that were meant for the header, and tells them from prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import get_args

from pathrule.checks.kinds import KINDS
from pathrule.records.header.document import Document
from pathrule.records.model import Enforcement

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
