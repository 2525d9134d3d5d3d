"""Reads paths and names as people type them. What its author put in quotes is taken to the letter."""

from __future__ import annotations

import re

from pathrule.records.fields import Faults, as_list, as_words
from pathrule.records.repair import split_outside_brackets
from pathrule.records.values import Items, Text, Value, text_at

_QUOTES = "\"'`\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
_COMMENT = re.compile(r"\s(?:#|//\s|<!--)")
_BULLET = re.compile(r"^[-*+\u2022\u2013\u2014]\s+")
_LIST = re.compile(rf"\[(?=.*[*,{_QUOTES}])([^\[\]]*)\]")
QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]")
_NO_PATH = re.compile(rf"^[#{_QUOTES}]|[;:\"`]$|(?:[:;]|\w/)\s|\s[\"`]|\*[^\s*]*+\s++[^\s*]*+\*")


def as_paths(value: Value | None, name: str, faults: Faults) -> list[Text]:
    """Raises HeaderError."""
    paths = []
    for item in as_list(value):
        if isinstance(item, Text) and item.loose:
            typed = (path for line in bare_lines(item) for path in _paths_in(line))
            paths += [_vetted(text_at(item.line, path), faults) for path in typed]
        else:
            paths += as_words(item if item is value else Items([item]), name)
    return paths


def bare_lines(text: Text) -> list[str]:
    """Each without a bullet, a comment, or backticks or curly quotes around it."""
    lines = (_BULLET.sub("", _COMMENT.split(f" {line}")[0].strip()) for line in text.loose)
    return [_unquoted(line) for line in lines if line]


def _paths_in(line: str) -> list[str]:
    listed = _LIST.fullmatch(line)
    return list(map(_unquoted, split_outside_brackets(listed[1] if listed else line)))


def _unquoted(text: str) -> str:
    return found[1] if (found := QUOTED.fullmatch(text)) else text


def _vetted(path: Text, faults: Faults) -> Text:
    remedy = "Write the list like [a, b], or put it in single quotes if that is the name"
    if path[0] == "-" and path[1:]:
        faults.note(path.line, f"`{path[:80]}` is read as `{path[1:80]}`", remedy)
        return text_at(path.line, path[1:])
    if _NO_PATH.search(path):
        faults.note(path.line, f"`{path[:80]}` is read as one name, which may match nothing", remedy)
    return path
