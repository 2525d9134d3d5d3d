"""Reads whether Copilot CLI trusts this repository, and has its hooks on."""

import os
from collections.abc import Iterator

from pathrule.clients.copilot.translator import user_folder
from pathrule.clients.switches import (
    ClientSetup,
    Obstacle,
    Settings,
    places_holding,
    switched_off,
)


def obstacles(setup: ClientSetup) -> Iterator[Obstacle]:
    root = setup.root
    state, user = (
        Settings(root, os.path.join(user_folder(), name)) for name in ("config.json", "settings.json")
    )
    project = [Settings(root, f".github/copilot/{name}") for name in ("settings.local.json", "settings.json")]
    yield from switched_off([*project, user, state], True, "disableAllHooks")
    for file, _ in setup.files:
        yield from switched_off([Settings(root, file.path)], True, "disableAllHooks")
    trusted = [*state.names("trustedFolders"), *user.names("trustedFolders")]
    if os.environ.get("COPILOT_ALLOW_ALL") != "true" and not places_holding(root, trusted):
        yield from setup.untrusted(state, is_certain=bool(state.data))
