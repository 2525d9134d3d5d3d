"""What differs between two versions of a record, for a preview."""

from __future__ import annotations

import difflib

from pathrule.records.model import Bundle
from pathrule.records.render import render

_LONGEST_SHOWN = 100_000


def changed_files(old: Bundle | None, new: Bundle) -> list[str]:
    before = old.files if old else {}
    return [name for name in sorted({*before, *new.files}) if before.get(name) != new.files.get(name)]


def diff(old: Bundle | None, new: Bundle) -> str:
    """Of the record and its supporting files, since all of it will reach an agent."""
    texts = {new.record.id: [render(each.record, each.extra) if each else "" for each in (old, new)]}
    for name in changed_files(old, new):
        texts[f"{new.record.id}/{name}"] = [
            _shown(each.files.get(name) if each else None) for each in (old, new)
        ]
    return "\n".join(
        line
        for name, (before, after) in texts.items()
        for line in difflib.unified_diff(before.splitlines(), after.splitlines(), name, name, lineterm="")
    )


def _shown(data: bytes | None) -> str:
    if data and (b"\0" in data or len(data) > _LONGEST_SHOWN):
        return f"({len(data):,} bytes, not shown)"
    return (data or b"").decode("utf-8", "replace")
