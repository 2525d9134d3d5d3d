"""Claude Desktop: the MCP server, in its one user-level file."""

import os
import shutil
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.entries import Json, ServerEntry, Servers, usual_entry
from pathrule.clients.homes import application_folder


def _folder() -> Path:
    """The folder of its settings. The Microsoft Store's build keeps them inside its package."""
    local = os.environ.get("LOCALAPPDATA")
    packaged = Path(local).glob("Packages/Claude_*/LocalCache/Roaming/Claude") if local else ()
    return min(packaged, default=Path(application_folder("Claude")))


def _entry(server: ServerEntry) -> Json:
    if server.url:
        raise UserError("Claude Desktop takes a server's URL only in its own settings, under Connectors")
    return usual_entry(server, reference="")


def _user_files(root: Path) -> list[ConfigFile]:
    # The application has neither a shell's PATH nor a project folder.
    own = ServerEntry(command=(shutil.which("pathrule") or "pathrule", "mcp", "--root", str(root)))
    return [ConfigFile(str(_folder() / "claude_desktop_config.json"), servers=Servers(shape=_entry, own=own))]


INSTALLER = Installer(
    title="Claude Desktop",
    trust="Quit and restart it. It gets the records of the repository where you last ran this.",
    user_files=_user_files,
    signs=("~/Library/Application Support/Claude", "~/AppData/Roaming/Claude", "~/.config/Claude"),
)
