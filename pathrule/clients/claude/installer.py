"""Claude Code: hooks in its settings, and the MCP server in .mcp.json."""

import os
from pathlib import Path

from pathrule.clients.declaration import ConfigFile, Installer
from pathrule.clients.entries import Hooks, Json, Servers
from pathrule.clients.hook_command import SAY_NOT_ON_PATH, TIMEOUT_SECONDS, shell_command

_SHELL_TOOLS = "Bash|Monitor"
_MATCHERS = {
    "SessionStart": None,
    "SubagentStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": "*",
    "PostToolUse": _SHELL_TOOLS,
    "PostToolUseFailure": _SHELL_TOOLS,
    "PostToolBatch": None,
}
_LOCAL_SETTINGS = ".claude/settings.local.json"


def hooks(*options: str) -> Hooks:
    """Our handlers. The plugin's hooks/hooks.json holds the same ones, with the option `--plugin`."""
    return Hooks({event: _group(event, options) for event in _MATCHERS})


def _group(event: str, options: tuple[str, ...]) -> Json:
    otherwise = SAY_NOT_ON_PATH if event == "SessionStart" else "true"
    command = shell_command("claude", *options, otherwise=otherwise)
    group = {"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]}
    return {"matcher": matcher, **group} if (matcher := _MATCHERS[event]) else group


SETTINGS = ConfigFile(".claude/settings.json", hooks=hooks())


def _project_files(root: Path) -> list[ConfigFile]:
    # Started in a subfolder, the client loads only the local settings. It runs identical handlers once.
    return [SETTINGS, ConfigFile(_LOCAL_SETTINGS, hooks=hooks()), ConfigFile(".mcp.json", servers=Servers())]


def _user_files(root: Path) -> list[ConfigFile]:
    chosen = os.environ.get("CLAUDE_CONFIG_DIR")
    settings = Path(chosen or Path.home() / ".claude") / "settings.json"
    state = Path(chosen or Path.home()) / ".claude.json"
    return [ConfigFile(str(settings), hooks=hooks()), ConfigFile(str(state), servers=Servers())]


INSTALLER = Installer(
    title="Claude Code",
    trust="Start `claude`, trust this folder, and say yes if it asks about the MCP server `pathrule`.",
    project_files=_project_files,
    user_files=_user_files,
    git_ignored=(_LOCAL_SETTINGS,),
    signs=(".claude", "CLAUDE.md", "~/.claude"),
    programs=("claude",),
)
