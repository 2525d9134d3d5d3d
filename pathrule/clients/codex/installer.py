"""Codex: hooks in hooks.json, and the MCP server in config.toml."""

from pathlib import Path

from pathrule.base.wording import CLIENT_CAP
from pathrule.clients.codex.translator import DIALECT
from pathrule.clients.declaration import ConfigFile, Installer, Syntax, only_keys
from pathrule.clients.entries import Hooks, Json, ServerEntry, Servers, group
from pathrule.clients.homes import home_folder
from pathrule.clients.hook_command import TIMEOUT_SECONDS, IfMissing, plain_command, shell_command

# Codex hands a server only the variables that it names. Without these it would miss personal records.
_OUR_SERVER = ServerEntry(
    ("pathrule", "mcp"), variables=("XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
)
# In tokens. The default would cut a full answer that is not ASCII.
_CONTEXT_LIMIT = {"additionalContextLimit": CLIENT_CAP}


def _group(event: str) -> Json:
    return group(
        "Bash" if event == "PostToolUse" else None,
        command=shell_command("codex", if_missing=IfMissing.at(event, DIALECT.events)),
        commandWindows=plain_command("codex"),
        timeout=TIMEOUT_SECONDS,
        **({} if event == "Stop" else _CONTEXT_LIMIT),
    )


def _entry(server: ServerEntry) -> Json:
    if server.url:
        token = {"bearer_token_env_var": server.token_variable} if server.token_variable else {}
        return {"url": server.url, **token}
    variables = {"env_vars": list(server.variables)} if server.variables else {}
    return {"command": server.command[0], "args": list(server.command[1:]), **variables}


def _files(folder: str) -> list[ConfigFile]:
    servers = Servers(under=("mcp_servers",), shape=_entry, own=_OUR_SERVER)
    return [
        ConfigFile(
            f"{folder}/hooks.json",
            hooks=Hooks({event: _group(event) for event in DIALECT.events}),
            objections=only_keys("hooks", "description"),
        ),
        ConfigFile(f"{folder}/config.toml", servers=servers, syntax=Syntax.TOML),
    ]


def _user_files(root: Path) -> list[ConfigFile]:
    return _files(home_folder(".codex", "CODEX_HOME"))


INSTALLER = Installer(
    title="Codex",
    trust=(
        "Start `codex`, trust this folder, and approve pathrule's hooks under /hooks. "
        "Until then it skips them, and `codex exec` does not say so."
    ),
    project_files=lambda root: _files(".codex"),
    user_files=_user_files,
    signs=(".codex", "~/.codex"),
    programs=("codex",),
)
