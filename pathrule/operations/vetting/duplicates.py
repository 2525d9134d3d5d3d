"""Refuses a record that is there already, and points out one that nearly is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from pathrule.errors import UserError
from pathrule.operations.workspace import Workspace
from pathrule.records.model import Record
from pathrule.records.names import id_key
from pathrule.records.scopes import overlap, patterns_of
from pathrule.runtime.entry import Entry

NEAR = 0.6
"""The share of their words that two records must have in common."""

_MOST_HINTS = 3
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")


class Duplicate(UserError):
    def __init__(self, existing: Entry, part: str) -> None:
        super().__init__(
            f"{existing.type} {existing.id} (version {existing.version}) has the same {part} in an "
            "overlapping scope; update or supersede that one"
        )
        self.existing_id = existing.id


def compare_with_others(workspace: Workspace, old: Record | None, new: Record) -> list[str]:
    """Raises Duplicate, unless the record was one before this change."""
    if new.status == "deprecated" or (old and _essence(old) == _essence(new)):
        return []
    title, body = plain_text(new.title), plain_text(new.body)
    words = telling_words(new.title, new.body)
    near = []
    for entry, text in _neighbours(workspace, new):
        part = (
            "title"
            if plain_text(entry.title) == title
            else "body"
            if body and plain_text(text) == body
            else ""
        )
        if part and not (old and _is_duplicate(old, entry, text)):
            raise Duplicate(entry, part)
        if len(new.body) <= 3 * len(text) + 100 and len(text) <= 3 * len(new.body) + 100:
            theirs = telling_words(entry.title, text)
            near.append((len(words & theirs) / (len(words | theirs) or 1), entry.id))
    return [
        f"{other} says nearly the same; if it is the same point, keep only one"
        for likeness, other in sorted(near, reverse=True)[:_MOST_HINTS]
        if likeness >= NEAR
    ]


def _neighbours(workspace: Workspace, record: Record) -> Iterator[tuple[Entry, str]]:
    """The other current records that may be shown along with this one, and their bodies."""
    skipped = set(map(id_key, (record.id, *record.supersedes)))
    for entry in workspace.cache().entries():
        is_other = entry.status != "deprecated" and entry.layer in workspace.layers
        if is_other and id_key(entry.id) not in skipped and _meet(record.paths, entry.paths):
            yield entry, entry.body


@lru_cache(maxsize=4096)
def _meet(paths: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """A record without a path may be shown anywhere."""
    return not paths or not others or overlap(patterns_of(paths), patterns_of(others))


def _is_duplicate(record: Record, entry: Entry, text: str) -> bool:
    is_same = plain_text(record.title) == plain_text(entry.title) or plain_text(record.body) == plain_text(
        text
    )
    return is_same and record.status != "deprecated" and _meet(record.paths, entry.paths)


def _essence(record: Record) -> tuple[object, ...]:
    return record.title, record.body, record.paths, record.status == "deprecated"


def plain_text(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def telling_words(title: str, body: str) -> set[str]:
    return set(_WORD.findall(f"{title} {body}".casefold()))
