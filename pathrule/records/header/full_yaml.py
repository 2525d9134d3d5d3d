"""Reads any YAML, with PyYAML's parser."""

from __future__ import annotations

import re
from typing import Any

import yaml

from pathrule.records.header.values import (
    LOOSE,
    MAX_DEPTH,
    MAX_KEYS,
    MAX_VALUES,
    Fields,
    HeaderError,
    Items,
    NotYaml,
    Text,
    Value,
    text_at,
    unescape_quotes,
)

_LOOSE_IN_FULL = "tag:yaml.org,2002:loose"
_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ESCAPED = re.compile("[\x00-\x1f\x85\xa0\u2028\u2029]")
_HASH_IN_TEXT = re.compile(r"(?:\s+#[^\s#](?:(?!\s#\s).)*)?")


def load_full(lines: list[str], first_line: int) -> Value:
    """Parse a header's lines as YAML. Raises HeaderError."""
    try:
        return _Builder(lines, first_line).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        line = first_line + (min(mark.line, len(lines) - 1) if mark else 0)
        remedy = "Write `key: value`, check the indentation, and put unusual text in single quotes"
        raise NotYaml(line, f"the header cannot be read ({cause})", remedy) from None


class _Builder:
    """Builds values from the parser's events, so that the limits hold before anything large is built."""

    def __init__(self, lines: list[str], first_line: int) -> None:
        self.lines = lines
        self.first_line = first_line
        self.next_event: Any = _Parser("\n".join(lines) + "\n").get_event
        self.anchors: dict[str, tuple[Value, int]] = {}
        self.count = 0

    def document(self) -> Value:
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return Fields()
        value = self._value(self.next_event(), 0)
        self.next_event()
        if not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            raise NotYaml(self._line(event), "the header holds a second document", "Remove this line")
        return value

    def _value(self, event: Any, depth: int) -> Value:
        line, before = self._line(event), self.count
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise NotYaml(line, "a value starts with `*`", "Put it in single quotes")
            value, size = self.anchors[event.anchor]
            self._count(size, line)
            return value
        if event.tag is not None and not event.tag.startswith("tag:yaml.org"):
            raise NotYaml(line, "a value starts with `!`", "Put it in single quotes")
        if depth > MAX_DEPTH:
            raise HeaderError(line, f"the header nests over {MAX_DEPTH} levels deep", "Flatten it")
        self._count(1, line)
        value = self._text(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        value.line = line
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - before
        return value

    def _text(self, event: Any) -> Text:
        is_repaired = event.tag == _LOOSE_IN_FULL
        text = text_at(0, event.value.replace("\n", " ") if is_repaired else event.value, bool(event.style))
        if is_repaired or event.style not in ("'", '"'):
            text.loose = tuple(event.value.split("\n") if is_repaired else self._lines_of(event))
        if event.style == '"' and not is_repaired and _ESCAPED.search(text):
            text.typed = unescape_quotes(self._source(event.start_mark, event.end_mark)[1:-1]) or text.typed
        elif not event.style and text and event.end_mark.line < len(self.lines):
            line = self.lines[event.end_mark.line]
            if "#" in line and (rest := _HASH_IN_TEXT.match(line, event.end_mark.column)):
                text.typed += rest[0].rstrip()
        return text

    def _lines_of(self, scalar: Any) -> list[str]:
        start, end = scalar.start_mark, scalar.end_mark
        if start.line == end.line or scalar.style == "|":
            return str(scalar.value).split("\n")
        lines = self.lines[start.line : end.line + 1]
        if end.line < len(self.lines):
            lines[-1] = lines[-1][: end.column]
        return lines[1:] if scalar.style or not lines else [lines[0][start.column :], *lines[1:]]

    def _collection(self, start: Any, depth: int) -> Items | Fields:
        children = Items()
        while not isinstance(event := self.next_event(), yaml.CollectionEndEvent):
            children.append(self._value(event, depth + 1))
        result = children if isinstance(start, yaml.SequenceStartEvent) else _paired(children)
        if start.flow_style:
            result.typed = self._source(start.start_mark, event.end_mark).replace(f"{LOOSE} ", "")
        return result

    def _source(self, start: Any, end: Any) -> str:
        on_one_line = start.line == end.line < len(self.lines)
        return str(self.lines[start.line][start.column : end.column]) if on_one_line else ""

    def _count(self, values: int, line: int) -> None:
        self.count += values
        if self.count > MAX_VALUES:
            raise HeaderError(
                line, f"the header holds over {MAX_VALUES:,} values", "Use fewer, or no aliases"
            )

    def _line(self, event: Any) -> int:
        return int(self.first_line + event.start_mark.line)


def _paired(children: Items) -> Fields:
    if len(children) > 2 * MAX_KEYS:
        raise HeaderError(children[0].line, f"a mapping has over {MAX_KEYS:,} keys", "Use fewer")
    fields = Fields()
    merged: list[Value] = []
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Text):
            raise NotYaml(key.line, "a key is not plain text", "Put the value in single quotes")
        if key == "<<":
            merged += value if isinstance(value, Items) else [value]
        else:
            fields.add(key, value)
    for other in merged:
        for key, value in other.items() if isinstance(other, Fields) else ():
            fields.setdefault(key, value)
    return fields
