"""OpenCode: a plugin that calls the hook, and the MCP server in its config."""

from dataclasses import dataclass
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.base.text import plain_newlines
from pathrule.clients.declaration import ClientFile, ConfigFile, HookHandler, Installer, Syntax
from pathrule.clients.entries import Json, ServerEntry, Servers, usual_entry
from pathrule.clients.homes import xdg_folder
from pathrule.clients.registration import is_our_plugin
from pathrule.clients.releases import was_released

_REFERENCE = "{env:%s}"


@dataclass(frozen=True)
class Plugin:
    """The plugin's file, which is all ours."""

    path: str

    def install(self, text: str) -> str:
        if text.strip() and not is_our_plugin(text):
            raise UserError(f"{self.path} is not pathrule's plugin. Nothing was changed; rename that file")
        source = Path(__file__).with_name("plugin.js").read_text("utf-8")
        return text if plain_newlines(text) == source else source

    def uninstall(self, text: str) -> str:
        return "" if is_our_plugin(text) else text

    def is_blank(self, text: str) -> bool:
        return not text

    def handlers(self, text: str) -> list[HookHandler]:
        handler = HookHandler("tool.execute.before", {"command": "pathrule hook opencode"})
        return [handler] if self.install(text) == text else []

    def is_from_earlier_release(self, text: str) -> bool:
        return was_released(plain_newlines(text))


def _entry(server: ServerEntry) -> Json:
    if server.url:
        return usual_entry(server, _REFERENCE, transport=("type", "remote"))
    variables = {"environment": {name: _REFERENCE % name for name in server.variables}}
    return {"type": "local", "command": list(server.command), **(variables if server.variables else {})}


def _config(path: str, root: Path) -> ConfigFile:
    """`opencode.json`, or the `.jsonc` if that is the user's only one."""
    if (root / f"{path}c").exists() and not (root / path).exists():
        path += "c"
    servers = Servers(under=("mcp",), shape=_entry)
    # The client adds the schema to a config that lacks it.
    schema = {"$schema": "https://opencode.ai/config.json"}
    return ConfigFile(path, None, servers, Syntax.JSON_WITH_COMMENTS_AND_TRAILING_COMMAS, required=schema)


def _project_files(root: Path) -> list[ClientFile]:
    return [Plugin(".opencode/plugins/pathrule.js"), _config("opencode.json", root)]


def _user_files(root: Path) -> list[ClientFile]:
    folder = Path(xdg_folder("opencode"))
    return [Plugin(str(folder / "plugins/pathrule.js")), _config(str(folder / "opencode.json"), root)]


INSTALLER = Installer(
    title="OpenCode",
    trust="Restart `opencode`. It loads the plugin without asking.",
    project_files=_project_files,
    user_files=_user_files,
    signs=(".opencode", "opencode.json", "opencode.jsonc", "~/.config/opencode"),
    programs=("opencode",),
)
