"""Splits a Markdown file into its header and body, and reads the header as people type it.

This knows nothing about records, so it serves other tools' files too.
"""

from __future__ import annotations

import re
from collections.abc import Container
from typing import NamedTuple

from pathrule.records.header.repair import repair
from pathrule.records.header.strict_yaml import load
from pathrule.records.header.values import Fields, HeaderError, NotYaml

MAX_HEADER_CHARACTERS = 128 * 1024
MERGE_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)

_OPENING = re.compile(r"\s*-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


class Document(NamedTuple):
    """A file's text in four parts. Without a header, all but `body` are empty."""

    opening: str
    header: str
    closing: str
    body: str

    @property
    def header_line(self) -> int:
        return self.opening.count("\n") + 1

    @property
    def body_line(self) -> int:
        return self.header_line + self.header.count("\n") + self.closing.count("\n")


def split(text: str) -> Document:
    """Split a text with plain newlines into header and body. Raises HeaderError."""
    opening = _OPENING.match(text)
    if not opening:
        return Document("", "", "", text)
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise HeaderError(opening[0].count("\n"), "the header is never closed", "End it with a line of ---")
    return Document(opening[0], text[opening.end() : closing.start()], closing[0], text[closing.end() :])


def read_header(document: Document, keys: Container[str] = ()) -> Fields:
    """The header as a mapping of text, lists and mappings. Raises HeaderError.

    `keys` are those that matter to the caller, in lower case without separators. One of them that is
    indented by mistake is then an error, and not more of the text above it.
    """
    header, first_line = document.header, document.header_line
    if len(header) > MAX_HEADER_CHARACTERS:
        message = f"the header is longer than the limit of {MAX_HEADER_CHARACTERS:,} characters"
        raise HeaderError(first_line, message, "Move text into the body")
    if marker := MERGE_MARKER.search(header):
        line = first_line + header.count("\n", 0, marker.start())
        raise HeaderError(line, "the header has a merge conflict", "Resolve it")
    try:
        return _mapping(header.split("\n")[:-1], first_line)
    except NotYaml:
        import textwrap

        return _mapping(repair(textwrap.dedent(header).split("\n")[:-1], keys), first_line)


def _mapping(lines: list[str], first_line: int) -> Fields:
    value = load(lines, first_line)
    if not isinstance(value, Fields):
        raise NotYaml(value.line, "the header has no keys", "Write each line as `key: value`")
    return value
