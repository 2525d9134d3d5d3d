"""Copilot: one hook file for the CLI and VS Code, and the MCP server for each."""

import os
from pathlib import Path

from pathrule.clients.copilot.translator import EVENTS, PROJECT_HOOKS, user_folder, user_hooks
from pathrule.clients.declaration import ConfigFile, Installer, Syntax
from pathrule.clients.entries import ENV_REFERENCE, Hooks, Json, ServerEntry, Servers, usual_entry
from pathrule.clients.homes import application_folder
from pathrule.clients.hook_command import TIMEOUT_SECONDS, IfMissing, powershell_command, shell_command


def _hook_file(path: str) -> ConfigFile:
    handlers = {
        event: {
            "type": "command",
            "command": shell_command("copilot", if_missing=IfMissing.at(event, EVENTS)),
            "powershell": powershell_command("copilot", if_missing=IfMissing.at(event, EVENTS)),
            "timeout": TIMEOUT_SECONDS,
        }
        for event in EVENTS
    }
    return ConfigFile(path, hooks=Hooks(handlers), required={"version": 1})


def _vs_code_entry(server: ServerEntry) -> Json:
    return {"type": "stdio", **usual_entry(server, ENV_REFERENCE)}


def _vs_code_file(path: str) -> ConfigFile:
    servers = Servers(under=("servers",), shape=_vs_code_entry)
    return ConfigFile(path, servers=servers, syntax=Syntax.JSON_WITH_COMMENTS_AND_TRAILING_COMMAS)


def _project_files(root: Path) -> list[ConfigFile]:
    # The CLI reads the second only without the first, so a new first one would hide the user's servers.
    names = (".mcp.json", ".github/mcp.json")
    server_files = [name for name in names if (root / name).exists()] or names[:1]
    return [
        _hook_file(PROJECT_HOOKS),
        *(
            ConfigFile(name, servers=Servers(), hidden_by=names[0] if name == names[1] else "")
            for name in server_files
        ),
        _vs_code_file(".vscode/mcp.json"),
    ]


def _user_files(root: Path) -> list[ConfigFile]:
    servers = os.path.join(user_folder(), "mcp-config.json")
    files = [
        _hook_file(user_hooks()),
        ConfigFile(servers, servers=Servers(), syntax=Syntax.JSON_WITH_COMMENTS),
    ]
    profile = Path(application_folder("Code"), "User")
    return [*files, _vs_code_file(str(profile / "mcp.json"))] if profile.is_dir() else files


INSTALLER = Installer(
    title="Copilot",
    trust=(
        "Start `copilot` and trust this folder for good: until then `copilot -p` skips the hooks. "
        "In VS Code, trust the workspace and the MCP server `pathrule`."
    ),
    project_files=_project_files,
    user_files=_user_files,
    signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks", "~/.copilot"),
    programs=("copilot",),
)
