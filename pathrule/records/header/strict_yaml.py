"""Reads a header that is valid YAML.

A hook reads each changed record, and importing PyYAML takes longer than starting Python. So the simple
YAML that pathrule writes and most people type is read here: blocks, with each value on one line. All
else goes to `full_yaml`, and a property test holds the two to the same result.
"""

from __future__ import annotations

import re
from functools import lru_cache

from pathrule.records.header.values import Fields, Items, Text, Value, text_at, unescape_quotes

# Within these, no limit of a header can be reached.
_LONGEST = 5000
_DEEPEST = 8

_KEY = re.compile(r"(\w[\w-]{0,80}):(?: +|$)")
_QUOTED = re.compile(r"""'(?>(?:[^']|'')*)'|"(?>(?:[^"\\]|\\["\\])*)\"""")
_BARE = re.compile(r"[\w./](?>(?:[^:#]|:(?=[^ ]))*)")
_BARE_IN_BRACKETS = re.compile(r"[\w./](?>(?: *+[^ :#,?\[\]{}])*)")


class NotSimple(Exception):
    """The header needs the full parser. It may well be valid."""


def load(lines: list[str], first_line: int = 1) -> Value:
    """Parse a header's lines: here if they are simple, and else with PyYAML. Raises HeaderError."""
    try:
        return load_simple(lines, first_line)
    except NotSimple:
        from pathrule.records.header.full_yaml import load_full

        return load_full(lines, first_line)


def load_simple(lines: list[str], first_line: int) -> Value:
    """Parse a header that uses only simple YAML. Raises NotSimple."""
    text = "".join(lines)
    if len(text) > _LONGEST or not text.isprintable():
        raise NotSimple
    rows = [
        (number, len(line) - len(line.lstrip()), content)
        for number, line in enumerate(lines, first_line)
        if (content := line.strip()) and content[0] != "#"
    ]
    rows.reverse()
    value = _block(rows, 0) if rows else Fields()
    if rows:
        raise NotSimple
    return value


_Rows = list[tuple[int, int, str]]
"""The number, indentation and content of each line that is not read yet. The next one is last."""


def _block(rows: _Rows, depth: int) -> Items | Fields:
    if depth > _DEEPEST:
        raise NotSimple
    line, indent, content = rows[-1]
    block = _items(rows, indent, depth) if content[:2] == "- " else _fields(rows, indent, depth)
    block.line = line
    return block


def _items(rows: _Rows, indent: int, depth: int) -> Items:
    items = Items()
    while rows and rows[-1][1] == indent and rows[-1][2][:2] == "- ":
        line, _, content = rows.pop()
        if _KEY.match(content, 2):
            rows.append((line, indent + 2, content[2:]))
            items.append(_block(rows, depth + 1))
        else:
            items.append(_rest_of_line(content, 2, line))
    return items


def _fields(rows: _Rows, indent: int, depth: int) -> Fields:
    fields = Fields()
    while rows and rows[-1][1] == indent:
        line, _, content = rows.pop()
        key, at = _key(content, 0, line)
        if at < len(content):
            fields.add(key, _rest_of_line(content, at, line))
        elif rows and (rows[-1][1] > indent or (rows[-1][1] == indent and rows[-1][2][:2] == "- ")):
            fields.add(key, _block(rows, depth + 1))
        else:
            raise NotSimple
    return fields


def _rest_of_line(content: str, at: int, line: int) -> Value:
    value, end = _value(content, at, line, 0)
    if end < len(content):
        raise NotSimple
    return value


def _key(content: str, at: int, line: int) -> tuple[Text, int]:
    """Return the key at `at`, and where it ends. The functions below return their end too."""
    if not (found := _KEY.match(content, at)):
        raise NotSimple
    return _bare(found[1], line), found.end()


def _value(content: str, at: int, line: int, brackets: int) -> tuple[Value, int]:
    if found := (_BARE_IN_BRACKETS if brackets else _BARE).match(content, at):
        return _bare(found[0], line), found.end()
    if found := _QUOTED.match(content, at):
        inner = found[0][1:-1]
        inner = inner.replace("''", "'") if content[at] == "'" else unescape_quotes(inner)
        return text_at(line, inner, quoted=True), found.end()
    if content.startswith(("[", "{"), at) and brackets < _DEEPEST:
        return _bracketed(content, at, line, brackets + 1)
    raise NotSimple


def _bracketed(content: str, start: int, line: int, brackets: int) -> tuple[Value, int]:
    result, closer = (Items(), "]") if content[start] == "[" else (Fields(), "}")
    at = start + 1
    while not content.startswith(closer, at):
        if result:
            if not content.startswith(", ", at):
                raise NotSimple
            at += 2
        if isinstance(result, Items):
            value, at = _value(content, at, line, brackets)
            result.append(value)
        else:
            key, at = _key(content, at, line)
            value, at = _value(content, at, line, brackets)
            result.add(key, value)
    result.line, result.typed = line, content[start : at + 1]
    return result, at + 1


@lru_cache(maxsize=1024)
def _bare(content: str, line: int) -> Text:
    """Return an unquoted text. It is cached, since most headers have the same keys on the same lines."""
    text = text_at(line, content)
    text.loose = (content,)
    return text
