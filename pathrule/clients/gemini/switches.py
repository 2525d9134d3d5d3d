"""Reads whether Gemini CLI trusts this repository, and has our hooks and server on."""

import os
from collections.abc import Iterator

from pathrule.clients.homes import home_folder
from pathrule.clients.switches import (
    ClientSetup,
    Obstacle,
    Settings,
    listed_as_off,
    places_holding,
    switched_off,
)


def obstacles(setup: ClientSetup) -> Iterator[Obstacle]:
    root, folder = setup.root, os.path.join(home_folder("", "GEMINI_CLI_HOME"), ".gemini")
    user = Settings(root, os.path.join(folder, "settings.json"))
    layers = [Settings(root, ".gemini/settings.json"), user]
    yield from switched_off(layers, False, "hooksConfig", "enabled")
    yield from listed_as_off(layers, "hooksConfig", "disabled")
    yield from listed_as_off(layers, "mcp", "excluded")
    asks = user.value("security", "folderTrust", "enabled") is not False
    if asks and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true":
        chosen = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or os.path.join(
            folder, "trustedFolders.json"
        )
        state = Settings(root, os.path.abspath(chosen))
        levels = {
            os.path.dirname(place) if level == "TRUST_PARENT" else place: level
            for place, level in state.mapping().items()
        }
        nearest = places_holding(root, list(levels))[:1]
        if not nearest or levels[nearest[0]] == "DO_NOT_TRUST":
            yield from setup.untrusted(state, is_certain=bool(state.data))
