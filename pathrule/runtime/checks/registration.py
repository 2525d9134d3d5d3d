"""Recognises a change to a client's settings that would switch pathrule's hooks off."""

from __future__ import annotations

import os

from pathrule.runtime.actions import UNKNOWN
from pathrule.runtime.stdlib import from_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

REGISTRATIONS = (".claude/settings.json", ".claude/settings.local.json")
"""The files that register hooks, from the root of a repository or from the user's home."""

_OFF_SWITCHES = ('"disableallhooks":true',)
_ENDINGS = tuple(f"/{name}" for name in REGISTRATIONS)


def is_registration(path: str) -> bool:
    return path.replace(os.sep, "/").lower().endswith(_ENDINGS)


def registrations_below(root: str) -> list[str]:
    return [os.path.join(root, *name.split("/")) for name in REGISTRATIONS]


def unregisters(before: str, after: str) -> bool:
    """Whether the new text drops or alters one of our entries, or turns all hooks off."""
    old, new = ("".join(text.lower().split()) for text in (before, after))
    if any(switch in new and switch not in old for switch in _OFF_SWITCHES):
        return True
    if "pathrule" not in old:
        return False
    if UNKNOWN in after:
        return True
    try:
        entries = set(_our_entries(from_json(before), ()))
    except (ValueError, RecursionError):
        return not _our_lines(before) <= _our_lines(after)
    try:
        return not entries <= set(_our_entries(from_json(after), ()))
    except (ValueError, RecursionError):
        return bool(entries)


def _our_entries(value: object, route: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each object that runs our hook or enables our plugin, with the keys and matchers that lead to it."""
    if isinstance(value, list):
        for item in value:
            yield from _our_entries(item, route)
    elif isinstance(value, dict):
        if any(isinstance(item, str) and _runs_us(item) for item in value.values()):
            yield (*route, repr(sorted(value.items())))
        for key, item in value.items():
            if key.startswith("pathrule@") and item is True:
                yield (*route, key)
            yield from _our_entries(item, (*route, repr(value.get("matcher")), key))


def _runs_us(text: str) -> bool:
    return "pathrule-hook" in text or "pathrule hook" in text


def _our_lines(text: str) -> set[str]:
    return {line.strip().rstrip(",") for line in text.splitlines() if "pathrule" in line}
