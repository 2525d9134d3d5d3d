"""Sets pathrule up in a repository."""

import json
import uuid
from pathlib import Path

import tomlkit

_RUN = "pathrule-hook claude 2>/dev/null || pathrule hook claude 2>/dev/null"
_MISSING = """echo '{"systemMessage": "pathrule is not on PATH, so its rules are off."}'"""
_EVENTS = {
    "SessionStart": "",
    "SubagentStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "*",
    "PostToolUse": "Bash|Monitor",
    "PostToolUseFailure": "Bash|Monitor",
    "PostToolBatch": "",
}


def init(root: Path, clients: list[str]) -> list[str]:
    """Write the files that are missing, and return their names."""
    hooks = {}
    for event, matcher in _EVENTS.items():
        command = f"{_RUN} || {_MISSING if event == 'SessionStart' else 'true'}"
        handlers = {"hooks": [{"type": "command", "command": command, "timeout": 30}]}
        hooks[event] = [{"matcher": matcher, **handlers} if matcher else handlers]
    settings = json.dumps({"hooks": hooks}, indent=2) + "\n"
    config = {"format": 1, "workspace_id": uuid.uuid4().hex, "clients": clients}
    files = {
        ".pathrule/config.toml": tomlkit.dumps(config),
        ".claude/settings.json": settings,
        ".claude/settings.local.json": settings,
        ".claude/.gitignore": "settings.local.json\n",
        ".mcp.json": json.dumps({"mcpServers": {"pathrule": {"command": "pathrule", "args": ["mcp"]}}}),
    }
    missing = [name for name in files if not (root / name).exists()]
    for name in missing:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(files[name], "utf-8")
    return missing
