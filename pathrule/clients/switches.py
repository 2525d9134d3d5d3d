"""What clients' `switches.py` share. Each defines `obstacles(setup)`, which reads the client's own files.

A file that is missing or unreadable shows nothing: the client may never have run on this machine.
"""

import json
import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pathrule.base.checkout import main_checkout
from pathrule.base.errors import UserError
from pathrule.base.text import text_on_disk
from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.documents.json_document import JsonDocument
from pathrule.clients.entries import Json
from pathrule.clients.registry import client_module, client_names
from pathrule.records.files import is_inside


@dataclass(frozen=True)
class Obstacle:
    """A setting or missing approval that keeps a client from running our hooks or server."""

    kind: Literal["disabled", "not-trusted"]
    message: str
    remedy: str = "Take that setting out"
    is_certain: bool = True
    """If not, the client has yet to ask the user."""


@dataclass(frozen=True)
class ClientSetup:
    """How one client is set up for a repository."""

    root: Path
    installer: Installer
    in_project: bool
    """It is registered in the repository's files, and not only in the user's."""
    files: Sequence[tuple[ConfigFile, str]]
    """The files with a part of ours that could be read, each with its text."""

    def untrusted(self, state: "Settings", *, is_certain: bool) -> Iterator[Obstacle]:
        """The obstacle for a repository that `state` does not trust. User-level hooks need no trust."""
        if self.in_project:
            message = (
                f"this repository is not trusted in {state.name}" if is_certain else "not yet started here"
            )
            yield Obstacle("not-trusted", message, self.installer.trust.removesuffix("."), is_certain)


def obstacles_of(client: str, setup: ClientSetup) -> Iterator[Obstacle]:
    for file, text in setup.files:
        entry = file.parse(text).find((*file.servers.under, "pathrule")) if file.servers else None
        if isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False):
            yield Obstacle("disabled", f"{file.path} switches the MCP server off")
    if client in client_names("switches"):
        yield from client_module(client, "switches").obstacles(setup)


class Settings:
    """One of a client's files: named from the root if it is the repository's, and else in full."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        is_reachable = os.path.isabs(name) or is_inside(str(root / name), str(root))
        text = text_on_disk(str(root / name)) if is_reachable else ""
        try:
            self.data = tomllib.loads(text) if name.endswith(".toml") else _json(name, text)
        except (ValueError, RecursionError, UserError):
            self.data = {}

    def value(self, *keys: str) -> Any:
        value: Any = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def mapping(self, *keys: str) -> Json:
        return value if isinstance(value := self.value(*keys), dict) else {}

    def names(self, *keys: str) -> list[str]:
        return [str(name) for name in value] if isinstance(value := self.value(*keys), list) else []


def _json(name: str, text: str) -> Any:
    try:
        return json.loads(text)  # Claude Code's state can run to megabytes, and this is much the faster.
    except ValueError:
        return JsonDocument(name, text, trailing_commas=True).data


def switched_off(layers: list[Settings], off: bool, *keys: str) -> Iterator[Obstacle]:
    """An obstacle if the first layer that has this setting gives it the value `off`."""
    deciding = next((settings for settings in layers if settings.value(*keys) is not None), None)
    if deciding and deciding.value(*keys) is off:
        yield Obstacle("disabled", f"`{'.'.join(keys)}` in {deciding.name} switches the hooks off")


def listed_as_off(layers: list[Settings], *keys: str) -> Iterator[Obstacle]:
    """An obstacle for each layer where this list names pathrule."""
    for settings in layers:
        if "pathrule" in settings.names(*keys):
            yield Obstacle(
                "disabled", f"`{keys[-1]}` in {settings.name} lists pathrule, which switches it off"
            )


def places_holding(root: Path, places: list[str]) -> list[str]:
    """The places that hold the repository, the nearest first."""
    usable = (place for place in places if os.path.isabs(place) and "\0" not in place)
    holding = (place for place in usable if any(is_inside(each, place) for each in checkouts(root)))
    return sorted(holding, key=len, reverse=True)


def is_checkout(root: Path, place: str) -> bool:
    return os.path.normcase(os.path.normpath(place)) in map(os.path.normcase, checkouts(root))


def checkouts(root: Path) -> list[str]:
    """The root and, for a linked worktree, the main checkout whose trust it has."""
    return [str(root), main_checkout(str(root))]
