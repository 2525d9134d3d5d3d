"""Antigravity: the MCP server."""

from functools import partial

from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.entries import Servers, usual_entry
from pathrule.clients.homes import home_folder

_SERVERS = Servers(shape=partial(usual_entry, reference="", url_key="serverUrl", transport=None))
_PROJECT_FILE = ".agents/mcp_config.json"

INSTALLER = Installer(
    title="Antigravity",
    trust="Refresh its list of MCP servers, and approve the tools of `pathrule` when it asks.",
    project_files=lambda root: [ConfigFile(_PROJECT_FILE, servers=_SERVERS)],
    user_files=lambda root: [ConfigFile(home_folder(".gemini/config/mcp_config.json"), servers=_SERVERS)],
    signs=(_PROJECT_FILE, "~/.gemini/antigravity", "~/.gemini/config/mcp_config.json"),
    programs=("antigravity", "agy"),
)
