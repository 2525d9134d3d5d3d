"""Cursor: hooks in hooks.json, and the MCP server in mcp.json."""

from functools import partial
from pathlib import Path

from pathrule.clients.cursor.translator import DIALECT, HOOKS
from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.entries import ENV_REFERENCE, Hooks, Servers, usual_entry
from pathrule.clients.homes import home_folder
from pathrule.clients.hook_command import TIMEOUT_SECONDS, plain_command

_MCP = ".cursor/mcp.json"
_HANDLER = {"command": plain_command("cursor"), "timeout": TIMEOUT_SECONDS}
_HOOKS = Hooks(dict.fromkeys(DIALECT.events, _HANDLER))
_SERVERS = Servers(shape=partial(usual_entry, reference=ENV_REFERENCE, transport=None))


def _files(hooks: str, servers: str) -> list[ConfigFile]:
    return [ConfigFile(hooks, hooks=_HOOKS, required={"version": 1}), ConfigFile(servers, servers=_SERVERS)]


def _user_files(root: Path) -> list[ConfigFile]:
    return _files(home_folder(HOOKS), home_folder(_MCP))


INSTALLER = Installer(
    title="Cursor",
    trust="Trust this workspace, and switch the MCP server `pathrule` on in Cursor's settings.",
    project_files=lambda root: _files(HOOKS, _MCP),
    user_files=_user_files,
    signs=(".cursor", ".cursorrules", "~/.cursor"),
    programs=("cursor", "cursor-agent"),
    may_inline_payload=True,
)
