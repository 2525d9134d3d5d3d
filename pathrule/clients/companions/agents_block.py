"""A marked block in AGENTS.md, which every client that reads the file has on at all times."""

from collections.abc import Iterable
from typing import get_args

from pathrule.base.errors import UserError
from pathrule.cache.record import CachedRecord
from pathrule.clients.companions.generated import AGENTS_FILE, BEGIN, END, block_span, marker_lines
from pathrule.clients.companions.text import place_of, section
from pathrule.clients.documents.document import newline_of
from pathrule.records.model import Priority

BUDGET = 20_000
"""Bytes of records. Rules go past it; nothing else does."""

_MOST_MISFITS = 20
"""After so many records that did not fit, the block counts as full."""
_PRIORITIES = get_args(Priority)
_INTRODUCTION = """\
## Pathrule

These records are generated from `.pathrule/`: change them there. One that names paths applies only there.
The folder may hold more memories and skills. To get those of a path, call `get_context` on the MCP
server `pathrule`, run `pathrule context PATH`, or search the folder for the path.
"""


def block(entries: Iterable[CachedRecord]) -> str:
    """Every rule that has a scope, then as many other records as fit."""
    sections, room, misfits = [], BUDGET, 0
    for entry in sorted((entry for entry in entries if entry.paths), key=_rank):
        text = section(entry)
        if entry.type == "rule" or len(text.encode()) <= room:
            sections.append(text)
            room -= len(text.encode())
        elif (misfits := misfits + 1) == _MOST_MISFITS:
            break
    return "\n".join([BEGIN, _INTRODUCTION, *sections, END])


def with_block(text: str, new: str) -> str:
    """The user's text with this block: where the old one was, or else at the end."""
    start, end = _span(text)
    if text[start:end].replace("\r\n", "\n") == new:
        return text
    newline = newline_of(text)
    new = new.replace("\n", newline)
    if end:
        return text[:start] + new + text[end:]
    if not text:
        return new + newline
    # The file ends as it did, with a newline or without, so that `without_block` can restore it.
    return text + (newline + new + newline if text.endswith("\n") else newline * 2 + new)


def without_block(text: str) -> str:
    start, end = _span(text)
    if not end:
        return text
    before, after = text[:start], text[end:]
    if not after:
        return _less_newline(_less_newline(before))
    after = after.removeprefix("\r").removeprefix("\n")
    return (_less_newline(before) if before.endswith(("\n\n", "\n\r\n")) else before) + after


def _rank(entry: CachedRecord) -> tuple[bool, bool, int, str]:
    return entry.type != "rule", "." not in entry.paths, _PRIORITIES.index(entry.priority), place_of(entry)


def _span(text: str) -> tuple[int, int]:
    start, end = block_span(text)
    if not end and (markers := marker_lines(text)):
        line = text.count("\n", 0, markers[0][1]) + 1
        raise UserError(
            f"{AGENTS_FILE}:{line}: pathrule's markers are not one pair. Delete them and what they enclose"
        )
    return start, end


def _less_newline(text: str) -> str:
    return text[:-1].removesuffix("\r") if text.endswith("\n") else text
