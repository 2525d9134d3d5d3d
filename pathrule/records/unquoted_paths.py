"""Reads paths and names as people type them. What its author put in quotes is taken to the letter."""

from __future__ import annotations

import os
import re

from pathrule.base.errors import UserError
from pathrule.base.globs import has_wildcard, literal_prefix, translate
from pathrule.records.files import is_inside
from pathrule.records.header.fields import Faults, as_list, as_words
from pathrule.records.header.repair import split_outside_brackets
from pathrule.records.header.values import Items, Text, Value, text_at
from pathrule.records.scopes import normalise_scope

_MOST_PIECES = 10
_QUOTES = "\"'`\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
_UNMARKED = re.compile(r"[\w.][\w./*-]*")
_COMMENT = re.compile(r"\s(?:#|//\s|<!--)")
_BULLET = re.compile(r"^[-*+\u2022\u2013\u2014]\s+")
_LIST = re.compile(rf"\[(?=.*[*,{_QUOTES}])([^\[\]]*)\]")
QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]")
_NO_PATH = re.compile(rf"^[#{_QUOTES}]|[;:\"`]$|(?:[:;]|\w/)\s|\s[\"`]|\*[^\s*]*+\s++[^\s*]*+\*")


def as_paths(value: Value | None, name: str, faults: Faults, root: str = "") -> list[Text]:
    """Return the paths that a value lists. Raises HeaderError.

    The files at `root` tell a name with a space from several names.
    """
    paths = []
    for item in as_list(value):
        if not (isinstance(item, Text) and item.loose):
            paths += as_words(item if item is value else Items([item]), name)
        elif _UNMARKED.fullmatch(item.loose[0]) and len(item.loose) == 1:
            paths.append(text_at(item.line, item.loose[0]))
        else:
            typed = (path for line in bare_lines(item) for path in _paths_in(line))
            paths += [_vetted(text_at(item.line, path), faults, root) for path in typed]
    return paths


def bare_lines(text: Text) -> list[str]:
    """Return the text's lines, each without a bullet, a comment, or backticks or curly quotes around it."""
    lines = (_BULLET.sub("", _COMMENT.split(f" {line}")[0].strip()) for line in text.loose)
    return [_unquoted(line) for line in lines if line]


def _paths_in(line: str) -> list[str]:
    listed = _LIST.fullmatch(line)
    return list(map(_unquoted, split_outside_brackets(listed[1] if listed else line)))


def _unquoted(text: str) -> str:
    return found[1] if (found := QUOTED.fullmatch(text)) else text


def _vetted(path: Text, faults: Faults, root: str) -> Text:
    remedy = "Write the list like [a, b], or put it in single quotes if that is the name"
    if path[0] == "-" and path[1:]:
        faults.note(path.line, f"`{path[:80]}` is read as `{path[1:80]}`", remedy)
        return text_at(path.line, path[1:])
    if (
        _NO_PATH.search(path)
        or _is_piece_of_a_list(path)
        or (root and " " in path and _names_several(path, root))
    ):
        faults.note(path.line, f"`{path[:80]}` is read as one name, which may match nothing", remedy)
    return path


def _is_piece_of_a_list(path: str) -> bool:
    """Whether the brackets in a path are a list's, unlike those in `[locale]/page.tsx`."""
    return path.count("[") != path.count("]") or bool(re.fullmatch(r"\[[^\[\]]*\][^/.]*", path))


def _names_several(path: str, root: str) -> bool:
    """Whether the name with the space is not in the work tree, while one of its pieces is."""
    if any(" " in place for place in _existing(path, root)):
        return False
    first, *later = path.split()[:_MOST_PIECES]
    # `src/**/My Docs` starts with a piece that leads to a real folder, and is one name all the same.
    return any(_existing(piece, root) for piece in (later if has_wildcard(first) else [first, *later]))


def _existing(typed: str, root: str) -> list[str]:
    """Return those of a pattern's places that exist. Each ends before a wildcard, or at a spaced name."""
    try:
        patterns = translate(normalise_scope(typed))[:_MOST_PIECES]
    except UserError:
        return []
    places = (re.sub("( [^/]*)/.*", r"\1", "/".join(literal_prefix(pattern))) for pattern in patterns)
    files = {place: os.path.join(root, place) for place in places if place}
    return [place for place, file in files.items() if is_inside(file, root) and os.path.lexists(file)]
