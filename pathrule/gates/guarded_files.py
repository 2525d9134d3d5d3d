"""The files that keep the rules in force: enforced rules, the config and the clients' hook settings."""

from __future__ import annotations

import os

from pathrule.base.places import STORE
from pathrule.clients.registration import is_registration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.reader import Cache


def could_lift_a_rule(cache: Cache, path: str) -> bool:
    """Whether a change to the file at this absolute path needs a closer look."""
    return cache.has_binding_rules and (
        is_registration(path, cache) or any(holds(place, path) for place in cache.rule_places)
    )


def own_files(cache: Cache, folder: str) -> list[str]:
    """The config, the registrations and the enforced rules below a folder, whether they exist or not."""
    files = [config_file(cache), *(os.path.join(cache.root, *name.split("/")) for name in cache.hook_files)]
    if any(holds(folder, place) or holds(place, folder) for place in cache.rule_places):
        files += cache.part("binding rules")
    return [file for file in files if holds(folder, file)]


def config_file(cache: Cache) -> str:
    return os.path.join(cache.root, STORE, "config.toml")


def holds(folder: str, path: str) -> bool:
    """Whether the path is in the folder. Case is ignored, since a wrong yes only costs a closer look."""
    return (path + os.sep).casefold().startswith(folder.rstrip(os.sep).casefold() + os.sep)
