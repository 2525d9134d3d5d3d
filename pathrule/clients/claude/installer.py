"""Claude Code: hooks in its settings, and the MCP server in .mcp.json."""

from collections.abc import Iterator
from pathlib import Path

from pathrule.base.places import BATCH_MARKS, LEDGER_MARK
from pathrule.clients.claude.settings import LOCAL_SETTINGS, SHARED_SETTINGS, advice, user_settings
from pathrule.clients.claude.switches import has_plugin
from pathrule.clients.claude.translator import DIALECT
from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.documents.document import KeyPath
from pathrule.clients.entries import Hooks, Json, Servers, group
from pathrule.clients.events import AFTER
from pathrule.clients.homes import home_folder
from pathrule.clients.hook_command import (
    TIMEOUT_SECONDS,
    IfMissing,
    command_after_call,
    command_on_demand,
    two_shell_command,
)

_SHELL_TOOLS = "Bash|Monitor|PowerShell"
_MATCHERS = {
    "SessionStart": None,
    "SubagentStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": "*",
    "PostToolUse": _SHELL_TOOLS,
    "PostToolUseFailure": _SHELL_TOOLS,
    "PostToolBatch": None,
    "Stop": None,
}
_ON_DEMAND = {"PostToolBatch": BATCH_MARKS, "Stop": LEDGER_MARK}


def hooks(*options: str) -> Hooks:
    """Our handlers. The plugin's hooks/hooks.json holds the same ones, with the option `--plugin`."""
    return Hooks({event: _group(event, options) for event in _MATCHERS})


def _group(event: str, options: tuple[str, ...]) -> Json:
    if event in _ON_DEMAND:
        command = command_on_demand("claude", *options, mark=_ON_DEMAND[event])
    elif DIALECT.events[event] == AFTER:
        command = command_after_call("claude", *options)
    else:
        command = two_shell_command("claude", *options, if_missing=IfMissing.at(event, DIALECT.events))
    return group(_MATCHERS[event], command=command, timeout=TIMEOUT_SECONDS)


def _malformed_handlers(settings: Json) -> Iterator[tuple[KeyPath, str]]:
    """Find the handlers that lack a needed key. One is enough to switch the file's other hooks off."""
    for index, entry in enumerate(settings.get("hooks", {}).get("PreToolUse", [])):
        for position, handler in enumerate(entry.get("hooks", []) if isinstance(entry, dict) else []):
            needed = "command" if handler.get("type") == "command" else "type"
            if not isinstance(handler.get(needed), str):
                yield ("hooks", "PreToolUse", index, "hooks", position), f"give this handler a `{needed}`"


def _settings(path: str) -> ConfigFile:
    return ConfigFile(path, hooks=hooks(), objections=_malformed_handlers)


SETTINGS = _settings(SHARED_SETTINGS)


def _project_files(root: Path) -> list[ConfigFile]:
    # Started in a subfolder, the client loads only the local settings. It runs identical handlers once.
    return [SETTINGS, _settings(LOCAL_SETTINGS), ConfigFile(".mcp.json", servers=Servers())]


def _user_files(root: Path) -> list[ConfigFile]:
    state = Path(home_folder("", "CLAUDE_CONFIG_DIR"), ".claude.json")
    return [_settings(user_settings()), ConfigFile(str(state), servers=Servers())]


INSTALLER = Installer(
    title="Claude Code",
    trust="Start `claude`, trust this folder, and say yes if it asks about the MCP server `pathrule`.",
    project_files=_project_files,
    user_files=_user_files,
    git_ignored=(LOCAL_SETTINGS,),
    signs=(".claude", "CLAUDE.md", "~/.claude"),
    programs=("claude",),
    loss_without_local=lambda root: (
        "a session started in a subfolder has no rules" if advice(str(root)) else ""
    ),
    has_plugin=has_plugin,
    prefers_git_bash=True,
)
