"""Runs Gemini CLI for one answer. It keeps the session, and has no setting against that."""

import json

from pathrule.clients.asking import Launch, ModelReply, json_lines

_NONE = "pathrule-none"
"""An empty list would allow them all, so this one names what does not exist."""
_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    # With no tool at all it sends an empty list, which Google refuses. This one only sets a status line.
    "tools": {
        "core": ["UpdateTopicTool", "update_topic"]
    },  # It is registered by one name, allowed by the other.
    "general": {"topicUpdateNarration": True},
}
_ARGUMENTS = (
    "--output-format=stream-json",
    "--approval-mode=default",
    f"--extensions={_NONE}",
    f"--allowed-mcp-server-names={_NONE}",
)


def launch(question: str) -> Launch:
    # The settings of a folder count only if it is trusted. This one holds nothing else.
    files = {".gemini/settings.json": json.dumps(_SETTINGS)}
    return Launch(_ARGUMENTS, question, {"GEMINI_CLI_TRUST_WORKSPACE": "true"}, files)


def read_reply(output: str) -> ModelReply:
    parts = []
    for event in json_lines(output):
        match event:
            case {"type": "message", "role": "assistant", "content": str(text)}:
                parts.append(text)
            case {"type": "result", "error": {"message": str(error)}}:
                return ModelReply(error=error)
    return ModelReply("".join(parts) if parts else None)
