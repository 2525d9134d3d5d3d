"""Windsurf: a project gets the hooks of both generations, since a team may have both installed."""

import os
from functools import partial
from pathlib import Path

from pathrule.clients.declaration import ConfigFile, Installer, Syntax, only_keys
from pathrule.clients.entries import ENV_REFERENCE, Hooks, Servers, group, usual_entry
from pathrule.clients.homes import home_folder
from pathrule.clients.hook_command import TIMEOUT_SECONDS, exit_code_command, plain_command
from pathrule.clients.windsurf.translator import CASCADE, DEVIN, PROJECT_HOOKS, user_folder

_DEVIN_HOOKS = dict.fromkeys(
    DEVIN.events, group(None, command=plain_command("windsurf"), timeout=TIMEOUT_SECONDS)
)
_DEVIN_EVENTS = (*DEVIN.events, "PermissionRequest", "SessionEnd")
_DEVIN_SERVERS = Servers(shape=partial(usual_entry, reference=ENV_REFERENCE, transport=("transport", "http")))
# Cascade's model cannot be told what a command changed, so the user is shown it.
_CASCADE_HOOKS = Hooks(
    {
        event: {"command": exit_code_command("windsurf"), "show_output": event == "post_run_command"}
        for event in CASCADE.events
    }
)
_CASCADE_SERVERS = Servers(
    shape=partial(usual_entry, reference=ENV_REFERENCE, url_key="serverUrl", transport=None)
)


def _project_files(root: Path) -> list[ConfigFile]:
    return [
        ConfigFile(PROJECT_HOOKS, hooks=Hooks(_DEVIN_HOOKS, under=()), objections=only_keys(*_DEVIN_EVENTS)),
        ConfigFile(".devin/mcp_config.json", servers=_DEVIN_SERVERS),
        ConfigFile(".windsurf/hooks.json", hooks=_CASCADE_HOOKS),
    ]


def _user_files(root: Path) -> list[ConfigFile]:
    devin, cascade = user_folder(), home_folder(".codeium/windsurf")
    return [
        ConfigFile(os.path.join(devin, "config.json"), Hooks(_DEVIN_HOOKS), syntax=Syntax.JSON_WITH_COMMENTS),
        ConfigFile(os.path.join(devin, "mcp_config.json"), servers=_DEVIN_SERVERS),
        ConfigFile(os.path.join(cascade, "hooks.json"), hooks=_CASCADE_HOOKS),
        ConfigFile(os.path.join(cascade, "mcp_config.json"), servers=_CASCADE_SERVERS),
    ]


INSTALLER = Installer(
    title="Windsurf (Devin Desktop)",
    trust=(
        "Trust this workspace: Restricted Mode loads no hooks. "
        "A version with Cascade gets the MCP server only from `pathrule init --client windsurf --user`."
    ),
    project_files=_project_files,
    user_files=_user_files,
    signs=(".devin", ".windsurf", ".windsurfrules", "~/.config/devin", "~/.codeium/windsurf"),
    programs=("devin", "windsurf"),
    event_key=lambda event: "agent_action_name" if event in CASCADE.events else "hook_event_name",
)
