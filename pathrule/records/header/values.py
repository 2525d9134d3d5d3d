"""A header's values: text, lists and mappings that remember where and how they were typed.

Nothing is converted, so `no` and `1.10` stay text, and no tag can build an object.
"""

from __future__ import annotations

import re
from typing import TypeAlias

from pathrule.records.header.spelling import normalise_key

MAX_DEPTH = 20
MAX_KEYS = 1000
MAX_VALUES = 50_000
"""In one header, counting what each alias stands for."""

LOOSE = "!!loose"
"""The tag of text that `repair` put in quotes, where its author had none."""


class HeaderError(Exception):
    """A header that cannot be read without guessing."""

    def __init__(self, line: int, message: str, remedy: str) -> None:
        super().__init__(f"line {line}: {message}. {remedy}.")
        self.line = line
        self.message = message
        self.remedy = remedy


class NotYaml(HeaderError):
    """A header that strict YAML rejects, or reads in a way that nobody means. It may yet be repaired."""


class Text(str):
    line = 0
    quoted = False
    typed = ""
    """What a person who ignores YAML meant: `"\\bword"` with its backslash, `Fix #12` with its number."""
    loose: tuple[str, ...] = ()
    """Its lines, which YAML may have joined. Empty if its author put it in quotes."""


class Items(list["Value"]):
    line = 0
    typed = ""
    """The source, if it is in brackets on one line: `[id]` may be no list at all."""


class Fields(dict[Text, "Value"]):
    line = 0
    typed = ""
    repeats: tuple[Text, ...] = ()
    """Keys that came again with another value. The first value is kept."""

    def find(self, name: str) -> Value | None:
        """A key's value, whatever its case and separators."""
        wanted = normalise_key(name)
        return next((value for key, value in self.items() if normalise_key(key) == wanted), None)

    def add(self, key: Text, value: Value) -> None:
        if self.setdefault(key, value) != value:
            self.repeats += (key,)


Value: TypeAlias = Text | Items | Fields


def text_at(line: int, content: str, quoted: bool = False) -> Text:
    text = Text(content)
    text.line, text.typed, text.quoted = line, content, quoted
    return text


def unescape_quotes(inner: str) -> str:
    """The inside of double quotes, where a backslash escapes only a quote or another backslash."""
    return re.sub(r'\\([\\"])', r"\1", inner) if "\\" in inner else inner
