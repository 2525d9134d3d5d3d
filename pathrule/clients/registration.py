"""Recognises the files that register our hooks, and the changes to them that switch the hooks off."""

from __future__ import annotations

import os

from pathrule.base.request import variable
from pathrule.base.stdlib import from_json
from pathrule.base.text import UNKNOWN, text_on_disk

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


def without_turn_end(client: str, root: str) -> tuple[str, str] | None:
    """If no registration of a client has the end of a turn: one such file, and the `init` that mends it.

    A client that has no registration of its own is a guest in the default client's.
    """
    from pathrule.clients.registry import DEFAULT_CLIENT, client_module

    for owner in (client, DEFAULT_CLIENT):
        profile = client_module(owner, "profile").PROFILE
        found = [
            (shown, flag, text)
            for name in profile.hook_files
            for shown, path, flag in _places(name, root, profile.homes)
            if _runs_us(text := text_on_disk(path))
        ]
        if any(_registers(profile.turn_end, text) for _, _, text in found):
            return None
        if found:
            return found[0][0], f"pathrule init --client {owner}{found[0][1]}"
    return None


def _places(name: str, root: str, homes: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Where a hook file may be: as it is shown, its path, and the flag with which `init` writes it."""
    from pathrule.clients.homes import home_folder, xdg_folder

    yield name, os.path.join(root, name), ""
    folder, _, rest = name.partition("/")
    moved_by = next((key for key, usual in homes.items() if usual == folder), "")
    path = os.path.join(home_folder(folder, moved_by) if folder[0] == "." else xdg_folder(folder), rest)
    yield path, path, " --user"


def _registers(event: str, text: str) -> bool:
    try:
        return any(event in entry for entry in _our_entries(from_json(text), ()))
    except (ValueError, RecursionError):  # The plugin, or JSON with comments.
        return f'"{event}"' in text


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
