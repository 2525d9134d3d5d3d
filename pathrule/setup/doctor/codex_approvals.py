"""What Codex keeps in its user-level config for each hook that the user has approved."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pathrule.clients.declaration import ConfigFile
from pathrule.clients.entries import Json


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
