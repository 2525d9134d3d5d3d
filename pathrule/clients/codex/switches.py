"""Reads whether Codex trusts this repository, and whether the user has approved each of our hooks."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pathrule.clients.declaration import ConfigFile
from pathrule.clients.entries import Json
from pathrule.clients.homes import home_folder
from pathrule.clients.switches import ClientSetup, Obstacle, Settings, checkouts, is_checkout, switched_off


def obstacles(setup: ClientSetup) -> Iterator[Obstacle]:
    root = setup.root
    state = Settings(root, os.path.join(home_folder(".codex", "CODEX_HOME"), "config.toml"))
    layers = [Settings(root, ".codex/config.toml"), state]
    for feature in ("hooks", "codex_hooks"):
        yield from switched_off(layers, False, "features", feature)
    places = [place for place in state.mapping("projects") if is_checkout(root, place)]
    is_trusted = any(state.value("projects", place, "trust_level") == "trusted" for place in places)
    if setup.in_project and not is_trusted:
        yield from setup.untrusted(state, is_certain=bool(state.data))
        return
    off, waiting = [], []
    for event, key, current in approvals_needed(Path(checkouts(root)[-1]), setup.files):
        if state.value("hooks", "state", key, "enabled") is False:
            off.append(event)
        elif state.value("hooks", "state", key, "trusted_hash") != current:
            waiting.append(event)
    if off:
        yield Obstacle("disabled", f"{state.name} switches pathrule's hooks off for {', '.join(off)}")
    if waiting:
        message = f"it skips the hooks for {', '.join(waiting)}, which are not approved as they are now"
        yield Obstacle("not-trusted", message, "Approve them under /hooks")


def approvals_needed(
    checkout: Path, files: Iterable[tuple[ConfigFile, str]]
) -> Iterator[tuple[str, str, str]]:
    """For each of our current handlers: its event, the key of its approval, and the hash that it must have.

    Codex names a worktree's handlers by the main `checkout`.
    """
    for file, text in files:
        document = file.parse(text)
        for event, group in file.hooks.events.items() if file.hooks else ():
            if group in (groups := document.container(("hooks", event), list)):
                key = f"{checkout / file.path}:{_label(event)}:{groups.index(group)}:0"
                yield event, key, approval_hash(event, group)


def approval_hash(event: str, group: Json) -> str:
    handler = {**group["hooks"][0], "async": False}
    for_windows = handler.pop("commandWindows", handler["command"])
    handler["command"] = for_windows if os.name == "nt" else handler["command"]
    identity = {**group, "event_name": _label(event), "hooks": [handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _label(event: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event).lower()
