"""Reads a header's values as the kinds of thing that records need, noting each fault."""

from __future__ import annotations

from datetime import UTC, datetime

from pathrule.base import stdlib
from pathrule.records.header.repair import split_outside_brackets
from pathrule.records.header.spelling import Vocabulary, normalise_key
from pathrule.records.header.values import Fields, HeaderError, Items, Text, Value, text_at
from pathrule.records.model import Problem

_NOTHING = ("", "~", "null", "Null", "NULL")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def is_blank(value: Value | None) -> bool:
    return value is None or (
        isinstance(value, Text) and (not value or (not value.quoted and value in _NOTHING))
    )


def as_list(value: Value | None) -> list[Value]:
    """Return a value's items without the blank ones. A single value is a list of one."""
    if value is None or is_blank(value):
        return []
    return [item for item in value if not is_blank(item)] if isinstance(value, Items) else [value]


def as_text(value: Value | None, name: str) -> str:
    """Return the text as YAML reads it. Raises HeaderError, like the other `as_` functions."""
    if value is None or is_blank(value):
        return ""
    if isinstance(value, Text):
        return str(value)
    if not value.typed:
        raise HeaderError(value.line, f"`{name}` is not text", "Write it on one line, in single quotes")
    return value.typed


def as_prose(value: Value | None, name: str) -> str:
    """Return the text as it was typed, where ` #12` starts no comment."""
    text = as_text(value, name)
    return (value.typed if text and isinstance(value, Text) and not value.quoted else text).strip()


def as_words(value: Value | None, name: str) -> list[Text]:
    """Return the items of a list, or of a text with commas or lines between them. Backslashes stay."""
    words = []
    for item in as_list(value):
        text = item.typed if isinstance(item, Text) and item.quoted else as_text(item, name)
        is_whole = item is not value and (not isinstance(item, Text) or item.quoted)
        lines = [] if is_whole else text.split("\n")
        pieces = [text] if is_whole else [piece for line in lines for piece in split_outside_brackets(line)]
        words += [text_at(item.line, piece.strip()) for piece in pieces if piece.strip()]
    return words


def as_boolean(value: Value, name: str) -> bool:
    answer = _BOOLEANS.get(normalise_key(as_text(value, name)))
    if answer is None:
        raise HeaderError(value.line, f"`{name}` is neither true nor false", "Write one of the two")
    return answer


def as_instant(value: Value | None, name: str) -> str:
    if value is None or not (text := as_text(value, name).strip()):
        return ""
    try:
        return instant(text)
    except ValueError:
        remedy = "Write it like 2030-01-31 or 2030-01-31T12:00:00Z"
        raise HeaderError(value.line, f"`{name}` is not a date: {text[:80]}", remedy) from None


def instant(text: str) -> str:
    """Return a date or time as ISO 8601 with an offset, which is UTC by default. Raises ValueError."""
    moment = datetime.fromisoformat(text.upper())
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat().replace("+00:00", "Z")


def from_json(value: Value) -> Value:
    """Parse a text that holds a JSON list or mapping, as a skill's metadata does. Other values pass."""
    if not (isinstance(value, Text) and value.startswith(('["', "[{", '{"'))):
        return value
    try:
        return from_data(stdlib.from_json(value), value.line)
    except (ValueError, RecursionError):
        return value


def from_data(data: object, line: int = 0) -> Value:
    """Return plain JSON values as if they had been read from a header."""
    value: Value
    if isinstance(data, dict):
        value = Fields({text_at(line, key): from_data(item, line) for key, item in data.items()})
    elif isinstance(data, list):
        value = Items(from_data(item, line) for item in data)
    else:
        value = text_at(
            line, "" if data is None else str(data).encode("utf-8", "replace").decode(), quoted=True
        )
    value.line = line
    return value


class Unread(Problem):
    """A problem with a list item that could not be read.

    Part of a list is in the file but not in the record, so writing the list anew would erase it.
    """


class Faults:
    """Collects the problems of one file."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []

    def note(self, line: int, message: str, remedy: str, *, vital: bool = False) -> None:
        self.problems.append(Problem(self.file, line, message, remedy, vital))

    def caught(self, error: HeaderError, outcome: str, unread: bool = False, *, vital: bool = False) -> None:
        kind = Unread if unread else Problem
        self.problems.append(
            kind(self.file, error.line, f"{error.message}, so {outcome}", error.remedy, vital)
        )

    def word(self, typed: Text, vocabulary: Vocabulary) -> str | None:
        """The word that was typed or, with a note, the one that was meant."""
        if word := vocabulary.exact(typed):
            return word
        if word := vocabulary.meant(typed):
            self.note(typed.line, f"`{typed}` is read as `{word}`", f"Write `{word}`")
        return word

    def choice(self, value: Value | None, name: str, vocabulary: Vocabulary) -> str | None:
        """Return which word of the vocabulary the value is, or None if it is left out. Raises HeaderError."""
        if value is None or not (text := as_text(value, name)):
            return None
        if word := self.word(text_at(value.line, text), vocabulary):
            return word
        raise HeaderError(value.line, f"`{name}` cannot be `{text[:80]}`", f"Use {vocabulary}")

    def known(self, fields: Fields, vocabulary: Vocabulary) -> tuple[dict[str, Value], list[Text]]:
        """A mapping's values under our spelling of their keys, and the keys that are not ours.

        A key that only resembles one of ours is not ours where that one is given too.
        """
        spelled = set(map(vocabulary.exact, fields))

        def is_ours(key: str) -> bool:
            return bool(vocabulary.exact(key)) or vocabulary.meant(key) not in {None, *spelled}

        known: dict[str, Value] = {}
        others = []
        repeats = list(filter(is_ours, fields.repeats))
        for typed, value in fields.items():
            if not (key := vocabulary.exact(typed) or (is_ours(typed) and self.word(typed, vocabulary))):
                others.append(typed)
            elif known.setdefault(key, value) != value:
                repeats.append(typed)
        if repeats:
            message = f"`{vocabulary.meant(repeats[0])}` is given twice, with different values"
            raise HeaderError(repeats[0].line, message, "Keep one")
        return known, others
