"""The three-way merge of a record: field by field, and its body line by line.

No conflict marker is ever written, since one in a header would turn a rule off.
"""

from __future__ import annotations

import hashlib
import tempfile
from pathlib import Path
from typing import Any

from pathrule.base.git import GitError, git
from pathrule.records.model import Bundle
from pathrule.records.render import header_values

State = dict[str, Any]
"""A record's header fields, its `body`, its `extra` keys and the digests of its `files`."""

_ABSENT: Any = object()


def state_of(bundle: Bundle) -> State:
    """A record's state, for comparing and merging.

    Line endings do not count, since git may change them on checkout.
    """
    files = {
        name: hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() for name, data in bundle.files.items()
    }
    rest = {"body": bundle.record.body, "extra": dict(bundle.extra), "files": files}
    return header_values(bundle.record) | {key: value for key, value in rest.items() if value}


def is_edited(base: State, ours: State) -> bool:
    """Whether a record differs from its base in more than who wrote or confirmed it."""
    stamps = {"generated": None, "verified": None}
    return base | stamps != ours | stamps


def merge(base: State, ours: State, theirs: State) -> tuple[State, list[str]]:
    """The merged state, and the fields that both sides changed in ways that do not go together."""
    conflicts: list[str] = []
    return _mappings(base, ours, theirs, "", conflicts), conflicts


def _mappings(base: State, ours: State, theirs: State, prefix: str, conflicts: list[str]) -> State:
    merged = {}
    for key in ours | theirs:
        was, mine, offered = (side.get(key, _ABSENT) for side in (base, ours, theirs))
        merged[key] = _values(was, mine, offered, prefix + key, conflicts)
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def _values(base: Any, ours: Any, theirs: Any, name: str, conflicts: list[str]) -> Any:
    if ours == base:
        return theirs
    if theirs in (base, ours) or name == "generated":
        return ours
    merged: object = None
    if sides := _all_of(dict, base, ours, theirs):
        merged = _mappings(sides[0], sides[1], sides[2], f"{name}/", conflicts)
    elif sides := _all_of(list, base, ours, theirs):
        merged = _lists(*sides)
    elif name == "body" and (sides := _all_of(str, base, ours, theirs)):
        merged = _lines(*sides)
    if merged is None:
        conflicts.append(name)
    return ours if merged is None else merged


def _all_of(kind: type, *sides: Any) -> list[Any]:
    """The sides, if all are of this kind. One that is absent is an empty one."""
    filled = [kind() if side is _ABSENT else side for side in sides]
    return filled if all(isinstance(side, kind) for side in filled) else []


def _lists(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any] | None:
    """Merge three versions of a list. None for a conflict.

    An item that both sides lack was probably changed by both, and keeping both would be a guess.
    """
    if any(item not in ours and item not in theirs for item in base):
        return None
    kept = [item for item in ours if item in theirs or item not in base]
    return kept + [item for item in theirs if item not in base and item not in ours] or None


def _lines(base: str, ours: str, theirs: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"base": base, "ours": ours, "theirs": theirs}.items():
            Path(folder, name).write_bytes(f"{text}\n".encode("utf-8", "replace"))
        try:
            return git(folder, "merge-file", "-p", "ours", "base", "theirs").decode().rstrip()
        except GitError:
            return None
