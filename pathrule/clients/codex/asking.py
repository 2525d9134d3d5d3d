"""Runs Codex for one answer."""

from pathlib import Path

from pathrule.clients.asking import Launch, ModelReply, json_lines, server_names
from pathrule.clients.codex.installer import INSTALLER

# As settings, since `--disable` refuses a feature that the installed version does not know.
_FEATURES = (
    "hooks plugins apps memories shell_tool shell_snapshot unified_exec view_image image_generation "
    "browser_use computer_use multi_agent goals sleep_tool tool_suggest unbounded_connection_retries"
)
_SETTINGS = (
    "web_search=disabled",
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "tools.update_plan.enabled=false",
    "project_doc_max_bytes=0",
    "notify=[]",
    "history.persistence=none",
)


def launch(question: str) -> Launch:
    settings = [
        *_SETTINGS,
        *(f"features.{name}=false" for name in _FEATURES.split()),
        *(f"mcp_servers.{name}.enabled=false" for name in server_names(INSTALLER.user_files(Path()))),
    ]
    arguments = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]
    arguments += [f"--config={setting}" for setting in settings]
    # No setting takes `apply_patch` off the list of tools, but without a place to run in it does nothing.
    return Launch([*arguments, "-"], question, {"CODEX_EXEC_SERVER_URL": "none"})


def read_reply(output: str) -> ModelReply:
    reply = ModelReply()
    for event in json_lines(output):
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                reply = ModelReply(text)
            case {"type": "turn.failed", "error": {"message": str(error)}}:
                reply = ModelReply(error=error)
    return reply
