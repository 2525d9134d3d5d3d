"""Gemini CLI: hooks and the MCP server, both in its settings."""

import os
from pathlib import Path

from pathrule.clients.declaration import ConfigFile, Installer, Syntax
from pathrule.clients.entries import Hooks, Json, Servers, group
from pathrule.clients.gemini.translator import DIALECT
from pathrule.clients.homes import home_folder
from pathrule.clients.hook_command import TIMEOUT_SECONDS, IfMissing, two_shell_command

_SETTINGS = ".gemini/settings.json"


def _group(event: str) -> Json:
    return group(
        "manual" if event == "PreCompress" else None,
        name="pathrule",
        command=two_shell_command("gemini", if_missing=IfMissing.at(event, DIALECT.events)),
        timeout=TIMEOUT_SECONDS * 1000,
    )


def _files(path: str) -> list[ConfigFile]:
    hooks = Hooks({event: _group(event) for event in DIALECT.events})
    return [ConfigFile(path, hooks, Servers(), Syntax.JSON_WITH_COMMENTS)]


def _user_files(root: Path) -> list[ConfigFile]:
    return _files(os.path.join(home_folder("", "GEMINI_CLI_HOME"), _SETTINGS))


INSTALLER = Installer(
    title="Gemini CLI",
    trust=(
        "Start `gemini` in the repository's root and trust the folder. "
        "To start it in subfolders too, run `pathrule init --client gemini --user`."
    ),
    project_files=lambda root: _files(_SETTINGS),
    user_files=_user_files,
    signs=(_SETTINGS, "GEMINI.md", f"~/{_SETTINGS}"),
    programs=("gemini",),
)
