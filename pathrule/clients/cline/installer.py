"""Cline: the MCP server, in its one user-level file."""

from functools import partial
from pathlib import Path

from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.entries import ENV_REFERENCE, Servers, usual_entry
from pathrule.clients.homes import home_folder

_SERVERS = Servers(shape=partial(usual_entry, reference=ENV_REFERENCE, transport=("type", "streamableHttp")))


def _user_files(root: Path) -> list[ConfigFile]:
    settings = Path(home_folder(".cline", "CLINE_DIR"), "data/settings/cline_mcp_settings.json")
    return [ConfigFile(str(settings), servers=_SERVERS)]


INSTALLER = Installer(
    title="Cline",
    trust="Approve the tools of the MCP server `pathrule` when Cline asks.",
    user_files=_user_files,
    signs=(".clinerules", "~/.cline"),
    programs=("cline",),
)
