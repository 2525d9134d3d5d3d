"""Recognises the files that register our hooks, and the changes to them that switch the hooks off."""

from __future__ import annotations

import os

from pathrule.base.request import variable
from pathrule.base.stdlib import from_json
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.cache.reader import Cache


def is_registration(path: str, cache: Cache) -> bool:
    """Whether the file at this absolute path registers a client's hooks, or can turn them off."""
    for name, usual in cache.client_homes.items():
        if (folder := variable(name)) and path.startswith(os.path.join(folder, "")):
            path = os.path.join(os.sep, usual, os.path.relpath(path, folder))
    return path.replace(os.sep, "/").lower().endswith(tuple(f"/{name}" for name in cache.hook_files))


def is_our_plugin(text: str) -> bool:
    return text.removeprefix("\ufeff").startswith("// Written by pathrule init")


def unregisters(before: str, after: str) -> bool:
    """Whether the new text drops or alters one of our entries, or turns all hooks off."""
    old, new = ("".join(text.lower().split()) for text in (before, after))
    if _count_off_switches(new) > _count_off_switches(old):
        return True
    if not _runs_us(before) and "pathrule@" not in old:
        return False
    if UNKNOWN in after or is_our_plugin(before):
        return True
    try:
        entries = set(_our_entries(from_json(before), ()))
    except (ValueError, RecursionError):
        return not _our_lines(before) <= _our_lines(after)
    try:
        return not entries <= set(_our_entries(from_json(after), ()))
    except (ValueError, RecursionError):
        return bool(entries)


def _count_off_switches(text: str) -> int:
    from pathrule.clients.profiles import profiles

    clients = profiles().values()
    return sum(text.count(switch) for client in clients for switch in client.off_switches) + sum(
        switch in section.partition(end)[0]
        for client in clients
        for opening, end, switch in client.section_switches
        for section in text.split(opening)[1:]
    )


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
    return {line.strip().rstrip(",") for line in text.splitlines() if _runs_us(line)}
