"""Reads another tool's header leniently: a file is never dropped for what its header looks like."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from pathrule.records.header.document import MAX_HEADER_CHARACTERS, Document, read_header, split
from pathrule.records.header.fields import as_list, as_prose, as_words
from pathrule.records.header.repair import split_comment, split_outside_brackets
from pathrule.records.header.spelling import normalise_key
from pathrule.records.header.strict_yaml import load
from pathrule.records.header.values import Fields, HeaderError, Items, Text, Value, text_at

Guess = Callable[[str], None]
"""Tells the user how something in the file at hand was read."""

_PATTERN_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
SCOPE_KEYS = (*_PATTERN_KEYS, "trigger", "inclusion", "alwaysApply")
KEYS = frozenset(map(normalise_key, ("name", "title", "description", *SCOPE_KEYS)))
"""All that an import reads, in their plain spelling."""

_KEY_LINE = re.compile(r"([ \t]*)([\w-]+)[ \t]*:(.*)")
_UNCLOSED = re.compile(r"(\s*-{3,}[ \t]*\n)((?:(?:[\w-]+[ \t]*:|[ \t]|- ).*\n)+)")


@dataclass(frozen=True)
class InstructionText:
    """An instruction file's text, split into its header's fields and its body."""

    fields: Fields
    body: str
    has_header: bool = True
    is_strict: bool = True
    """Whether a YAML parser would accept the header."""
    is_whole: bool = True
    """Whether the fields surely hold all the header's text."""

    def has(self, key: str) -> bool:
        return self.fields.find(key) is not None

    def text(self, key: str) -> str:
        try:
            return as_prose(self.fields.find(key), key)
        except HeaderError:
            return " ".join(_texts(self.fields.find(key)))

    def word(self, key: str) -> str:
        """A key's value, spelled alike for `always_on`, `Always-On` and `alwaysOn # a remark`."""
        return normalise_key("".join(_texts(self.fields.find(key))))

    def patterns(self, key: str) -> list[str]:
        words = (word for text in _texts(self.fields.find(key)) for word in as_words(text, key))
        return [piece.strip("\"' ") for word in words for piece in split_outside_brackets(word)]


def read_page(text: str, guess: Guess, *, any_keys: bool = False) -> InstructionText:
    """Split a text into header and body.

    A header with none of our keys counts as text between two horizontal rules, unless `any_keys` is set.
    """
    try:
        document = split(text)
    except HeaderError:
        if not (unclosed := _UNCLOSED.match(f"{text}\n")):
            return InstructionText(Fields(), text, has_header=False)
        guess("the header is never closed, so its end was guessed")
        document = Document(unclosed[1], unclosed[2], "", text[unclosed.end() :])
    if not document.opening:
        return InstructionText(Fields(), text, has_header=False)
    by_line = _line_by_line(document.header[:MAX_HEADER_CHARACTERS])
    try:
        fields = read_header(document, KEYS)
    except HeaderError as error:
        if _has_our_keys(by_line):
            guess(f"line {error.line}: {error.message}, so it was read line by line")
            return InstructionText(by_line, document.body, is_strict=False, is_whole=False)
    else:
        if _has_our_keys(fields) or (any_keys and fields) or not document.header.strip():
            _unfold_patterns(fields, by_line)
            is_whole = not any(split_comment(f" {line}")[1] for line in document.header.split("\n"))
            return InstructionText(fields, document.body, is_strict=_is_strict(document), is_whole=is_whole)
    guess("what stands between the lines of --- is no header, and is kept as text")
    return InstructionText(Fields(), text, has_header=False)


def _has_our_keys(fields: Fields) -> bool:
    return any(normalise_key(key) in KEYS for key in fields)


def _unfold_patterns(fields: Fields, by_line: Fields) -> None:
    """Restore the line breaks between patterns, which YAML joins into one text if they lack dashes."""
    for key, value in fields.items():
        if isinstance(value, Text) and normalise_key(key) in map(normalise_key, _PATTERN_KEYS):
            lines = [text_at(0, split_comment(line)[0]) for line in _texts(by_line.get(key))]
            if len(lines) > 1 and all(line.count("{") == line.count("}") for line in lines):
                fields[key] = text_at(value.line, "\n".join(lines))


def _is_strict(document: Document) -> bool:
    try:
        load(document.header.split("\n"))
    except HeaderError:
        return False
    return True


def _line_by_line(header: str) -> Fields:
    """Read a header that is not valid YAML.

    Each key takes the lines below it as its items, less dashes and stray quotes or brackets.
    """
    fields, items = Fields(), Items()
    for line in header.split("\n"):
        if (found := _KEY_LINE.fullmatch(line)) and (not found[1] or normalise_key(found[2]) in KEYS):
            items, line = Items(), found[3]
            fields.setdefault(text_at(0, found[2]), items)
        value = line.strip().removeprefix("- ").strip()
        if value.startswith("[") and (value.endswith("]") or "]" not in value):
            value = value[1:].removesuffix("]")
        if (value := value.strip("\"', ")) not in ("", "]", "|", ">", "|-", ">-") and value[0] != "#":
            items.append(text_at(0, value))
    return fields


def _texts(value: Value | None) -> list[Text]:
    if isinstance(value, Fields):
        return [text_at(0, value.typed)] if value.typed else []
    items = as_list(value)
    return [text for item in items for text in ([item] if isinstance(item, Text) else _texts(item))]
