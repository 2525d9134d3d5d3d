"""Proposes an id that says what a piece of imported text is about, and where it holds."""

from __future__ import annotations

import posixpath
import re

from pathrule.importing.instructions.markdown import prose
from pathrule.records.names import slug

_WORDS_OF_TEXT = 4
_EMPTY = frozenset((
    "a", "all", "an", "and", "any", "are", "as", "at", "be", "by", "can", "each", "every", "for", "from",
    "has", "have", "if", "in", "into", "is", "it", "its", "md", "of", "on", "or", "our", "s", "should",
    "that", "the", "their", "these", "this", "to", "we", "when", "will", "with", "you", "your",
))  # fmt: skip
_GENERIC = frozenset((
    "agent", "agents", "ai", "best", "conventions", "general", "guide", "guidelines", "important",
    "instructions", "misc", "notes", "other", "overview", "practices", "project", "rules", "standards",
))  # fmt: skip


def name_of(title: str, text: str, base: str) -> str:
    """Return the words to make an id from: the folder or else the heading above, and the piece's own heading.

    The text's opening stands in for a heading that says little, and tells the parts of one section apart.
    """
    heading, is_part = re.subn(r" \(\d+\)$", "", title)
    above, _, own = heading.rpartition(": ")
    own = re.sub(r"^\d+[.)] ", "", own.removeprefix(f"{base} "))
    lead = _words(posixpath.basename(base)) or _telling(above)[:2]
    said = list(dict.fromkeys([*lead, *_telling(own)]))
    if is_part or len(said) < 2:
        opening = _opening(text, said)
        return " ".join([*said[:_WORDS_OF_TEXT], *opening]) if len(opening) == _WORDS_OF_TEXT else title
    return " ".join([*(word for word in lead if word not in _words(own)), own])


def _telling(heading: str) -> list[str]:
    return [word for word in _words(heading) if word not in _GENERIC]


def longer_name(name: str, text: str) -> str:
    """Return another name for a text whose own is taken: the start of that, and the text's opening."""
    words = _words(name)[:_WORDS_OF_TEXT]
    return " ".join([*words, *_opening(text, words)])


def _opening(text: str, known: list[str]) -> list[str]:
    lines = [line for line in prose(text).split("\n") if not line.startswith(("#", "<!--"))]
    words = _words(re.sub(r"\]\([^)]*\)|\b\d+\b", " ", " ".join(lines).strip()[:400]))
    return [word for word in dict.fromkeys(words) if word not in known][:_WORDS_OF_TEXT]


def _words(text: str) -> list[str]:
    return [word for each in text.split() for word in slug(each).split("-") if word and word not in _EMPTY]
