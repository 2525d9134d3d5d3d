"""Writes header values as YAML that looks typed by hand, and that any YAML reader reads as we do.

PyYAML's own emitter cannot write one entry in a given style, and takes ten times as long.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

_PLAIN = re.compile(r"(?:[^\W\d]|\.[a-z/])[\w./@+()*|=' -]*(?<! )")
_KEYWORDS = ("y", "n", "yes", "no", "true", "false", "on", "off", "null", ".inf", ".nan")
_INLINE_WIDTH = 90


class _Quoted(str):
    """Text that gets quotes even where YAML needs none."""


def unambiguous(key: str, value: object) -> object:
    """Mark paths with a space for quoting, since our own reader may take one for several paths."""
    if key not in ("paths", "exclude"):
        return value
    if isinstance(value, list):
        return [unambiguous(key, each) for each in value]
    return _Quoted(value) if isinstance(value, str) and " " in value else value


def entry(key: str, value: object) -> list[str]:
    """The lines of `key: value`."""
    value = unambiguous(key, value)
    text = inline(value)
    is_long = len(text) > _INLINE_WIDTH
    if isinstance(value, Mapping) and value and (is_long or "by" not in value):
        return [f"{scalar(key)}:", *indented(entries(value), "  ")]
    if isinstance(value, list) and (is_long or any(isinstance(each, Mapping) for each in value)):
        return [f"{scalar(key)}:", *indented([line for each in value for line in item(each)], "  ")]
    return [f"{scalar(key)}: {text}"]


def entries(values: Mapping[str, object]) -> list[str]:
    return [line for key, value in values.items() for line in entry(key, value)]


def item(value: object) -> list[str]:
    """The lines of `- value`."""
    first, *rest = entries(value) if isinstance(value, Mapping) and value else [inline(value)]
    return [f"- {first}", *indented(rest, "  ")]


def indented(lines: list[str], indent: str) -> list[str]:
    return [indent + line for line in lines]


def inline(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{scalar(key)}: {inline(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str):
        return scalar(value)
    return "null" if value is None else str(value).lower()


def scalar(text: str) -> str:
    is_plain = text == "." or (_PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS)
    if is_plain and not isinstance(text, _Quoted):
        return str(text)
    if all(map(_is_literal, text)):
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(map(_escaped, text)) + '"'


def _is_literal(character: str) -> bool:
    return character.isprintable() or character in "\t\xa0\u200c\u200d\u3000"


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else ascii(character)[1:-1]
