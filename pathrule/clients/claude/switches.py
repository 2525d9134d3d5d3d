"""Reads whether Claude Code trusts this repository, and has our hooks, server and plugin on."""

import os
from collections.abc import Iterator
from pathlib import Path

from pathrule.clients.claude.settings import LOCAL_SETTINGS, SHARED_SETTINGS, user_settings
from pathrule.clients.homes import home_folder
from pathrule.clients.switches import (
    ClientSetup,
    Obstacle,
    Settings,
    is_checkout,
    listed_as_off,
    places_holding,
    switched_off,
)


def obstacles(setup: ClientSetup) -> Iterator[Obstacle]:
    root, layers = setup.root, _layers(setup.root)
    yield from switched_off(layers, True, "disableAllHooks")
    yield from listed_as_off(layers, "disabledMcpjsonServers")
    state = Settings(root, os.path.join(home_folder("", "CLAUDE_CONFIG_DIR"), ".claude.json"))
    places = places_holding(root, list(state.mapping("projects")))
    answers = [state.value("projects", place, "hasTrustDialogAccepted") for place in places]
    for place in places[:1]:
        yield from listed_as_off([state], "projects", place, "disabledMcpServers")
    if True not in answers:
        # Where it has never been started, it will ask.
        was_here = any(is_checkout(root, place) for place in places)
        yield from setup.untrusted(state, is_certain=was_here and False in answers)


def has_plugin(root: Path) -> bool:
    plugins = (settings.mapping("enabledPlugins") for settings in _layers(root))
    return any(on and name.startswith("pathrule@") for each in plugins for name, on in each.items())


def _layers(root: Path) -> list[Settings]:
    return [Settings(root, name) for name in (LOCAL_SETTINGS, SHARED_SETTINGS, user_settings())]
