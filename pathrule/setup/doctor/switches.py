"""Reads from a client's own files whether it trusts this repository, and has its hooks switched on.

A file that is missing or unreadable shows nothing: the client may never have run on this machine.
"""

import json
import os
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pathrule.base.errors import UserError
from pathrule.base.places import git_folder
from pathrule.base.text import text_on_disk
from pathrule.clients.claude.settings import LOCAL_SETTINGS, SHARED_SETTINGS, user_settings
from pathrule.clients.copilot.translator import user_folder as copilot_folder
from pathrule.clients.documents.json_document import JsonDocument
from pathrule.clients.entries import Json
from pathrule.clients.homes import home_folder
from pathrule.records.files import is_inside
from pathrule.setup.doctor.codex_approvals import approvals_needed
from pathrule.setup.doctor.findings import Diagnosis, Remark
from pathrule.setup.doctor.registration import Registration


def switches(registration: Registration) -> Iterator[Diagnosis]:
    for file, text in registration.files:
        document = file.parse(text)
        entry = document.find((*file.servers.under, "pathrule")) if file.servers else None
        if isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False):
            yield _disabled(registration, f"{file.path} switches the MCP server off")
    if check := _CHECKS.get(registration.client):
        yield from check(registration)


def has_claude_plugin(root: Path) -> bool:
    plugins = (settings.mapping("enabledPlugins") for settings in _claude_settings(root))
    return any(on and name.startswith("pathrule@") for each in plugins for name, on in each.items())


class _Settings:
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


def _claude_settings(root: Path) -> list[_Settings]:
    return [_Settings(root, name) for name in (LOCAL_SETTINGS, SHARED_SETTINGS, user_settings())]


def _claude(registration: Registration) -> Iterator[Diagnosis]:
    root, layers = registration.root, _claude_settings(registration.root)
    yield from _switched_off(registration, layers, True, "disableAllHooks")
    yield from _listed(registration, layers, "disabledMcpjsonServers")
    state = _Settings(root, os.path.join(home_folder("", "CLAUDE_CONFIG_DIR"), ".claude.json"))
    places = _places_holding(root, list(state.mapping("projects")))
    answers = [state.value("projects", place, "hasTrustDialogAccepted") for place in places]
    for place in places[:1]:
        yield from _listed(registration, [state], "projects", place, "disabledMcpServers")
    if True not in answers:
        # Where it has never been started, it will ask.
        was_here = any(_is_checkout(root, place) for place in places)
        yield from _untrusted(registration, state, is_shown=was_here and False in answers)


def _gemini(registration: Registration) -> Iterator[Diagnosis]:
    root, folder = registration.root, os.path.join(home_folder("", "GEMINI_CLI_HOME"), ".gemini")
    user = _Settings(root, os.path.join(folder, "settings.json"))
    layers = [_Settings(root, ".gemini/settings.json"), user]
    yield from _switched_off(registration, layers, False, "hooksConfig", "enabled")
    yield from _listed(registration, layers, "hooksConfig", "disabled")
    yield from _listed(registration, layers, "mcp", "excluded")
    asks = user.value("security", "folderTrust", "enabled") is not False
    if asks and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true":
        chosen = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or os.path.join(
            folder, "trustedFolders.json"
        )
        state = _Settings(root, os.path.abspath(chosen))
        levels = {
            os.path.dirname(place) if level == "TRUST_PARENT" else place: level
            for place, level in state.mapping().items()
        }
        nearest = _places_holding(root, list(levels))[:1]
        if not nearest or levels[nearest[0]] == "DO_NOT_TRUST":
            yield from _untrusted(registration, state, is_shown=bool(state.data))


def _copilot(registration: Registration) -> Iterator[Diagnosis]:
    root = registration.root
    state, user = (
        _Settings(root, os.path.join(copilot_folder(), name)) for name in ("config.json", "settings.json")
    )
    project = [
        _Settings(root, f".github/copilot/{name}") for name in ("settings.local.json", "settings.json")
    ]
    yield from _switched_off(registration, [*project, user, state], True, "disableAllHooks")
    for file, _ in registration.files:
        yield from _switched_off(registration, [_Settings(root, file.path)], True, "disableAllHooks")
    trusted = [*state.names("trustedFolders"), *user.names("trustedFolders")]
    if os.environ.get("COPILOT_ALLOW_ALL") != "true" and not _places_holding(root, trusted):
        yield from _untrusted(registration, state, is_shown=bool(state.data))


def _codex(registration: Registration) -> Iterator[Diagnosis]:
    root = registration.root
    state = _Settings(root, os.path.join(home_folder(".codex", "CODEX_HOME"), "config.toml"))
    layers = [_Settings(root, ".codex/config.toml"), state]
    for feature in ("hooks", "codex_hooks"):
        yield from _switched_off(registration, layers, False, "features", feature)
    places = [place for place in state.mapping("projects") if _is_checkout(root, place)]
    is_trusted = any(state.value("projects", place, "trust_level") == "trusted" for place in places)
    if registration.in_project and not is_trusted:
        yield from _untrusted(registration, state, is_shown=bool(state.data))
        return
    off, waiting = [], []
    for event, key, current in approvals_needed(Path(_checkouts(root)[-1]), registration.files):
        if state.value("hooks", "state", key, "enabled") is False:
            off.append(event)
        elif state.value("hooks", "state", key, "trusted_hash") != current:
            waiting.append(event)
    if off:
        yield _disabled(registration, f"{state.name} switches pathrule's hooks off for {', '.join(off)}")
    if waiting:
        message = f"it skips the hooks for {', '.join(waiting)}, which are not approved as they are now"
        yield Diagnosis(
            kind="not-trusted", client="codex", message=message, remedy="Approve them under /hooks"
        )


_CHECKS: dict[str, Callable[[Registration], Iterator[Diagnosis]]] = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "gemini": _gemini,
}


def _switched_off(
    registration: Registration, layers: list[_Settings], off: bool, *keys: str
) -> Iterator[Diagnosis]:
    """The first layer that has the setting decides."""
    deciding = next((settings for settings in layers if settings.value(*keys) is not None), None)
    if deciding and deciding.value(*keys) is off:
        yield _disabled(registration, f"`{'.'.join(keys)}` in {deciding.name} switches the hooks off")


def _listed(registration: Registration, layers: list[_Settings], *keys: str) -> Iterator[Diagnosis]:
    for settings in layers:
        if "pathrule" in settings.names(*keys):
            yield _disabled(
                registration, f"`{keys[-1]}` in {settings.name} lists pathrule, which switches it off"
            )


def _disabled(registration: Registration, message: str) -> Diagnosis:
    return Diagnosis(
        kind="disabled", client=registration.client, message=message, remedy="Take that setting out"
    )


def _untrusted(registration: Registration, state: _Settings, *, is_shown: bool) -> Iterator[Diagnosis]:
    if registration.in_project:
        yield (Diagnosis if is_shown else Remark)(
            kind="not-trusted",
            client=registration.client,
            message=f"this repository is not trusted in {state.name}" if is_shown else "not yet started here",
            remedy=registration.installer.trust.removesuffix("."),
        )


def _places_holding(root: Path, places: list[str]) -> list[str]:
    """Those that hold the repository, the nearest first."""
    usable = (place for place in places if os.path.isabs(place) and "\0" not in place)
    holding = (place for place in usable if any(is_inside(each, place) for each in _checkouts(root)))
    return sorted(holding, key=len, reverse=True)


def _is_checkout(root: Path, place: str) -> bool:
    return os.path.normcase(os.path.normpath(place)) in map(os.path.normcase, _checkouts(root))


def _checkouts(root: Path) -> list[str]:
    """A linked worktree, whose git folder is MAIN/.git/worktrees/NAME, has the trust of its main checkout."""
    folder = Path(os.path.normpath(git_folder(str(root)) or root))
    return [str(root), *([str(folder.parents[2])] if folder.match(".git/worktrees/*") else [])]
