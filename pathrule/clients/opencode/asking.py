"""Runs OpenCode for one answer."""

import json
from pathlib import Path

from pathrule.clients.asking import Launch, ModelReply, json_lines, server_names
from pathrule.clients.opencode.installer import INSTALLER

_AGENT = "pathrule-question"
# With a title of its own, the session does not have the model make one up.
_ARGUMENTS = ("run", "--pure", "--format=json", f"--agent={_AGENT}", "--title=pathrule")


def launch(question: str) -> Launch:
    agent = {
        "mode": "primary",
        "prompt": "Answer in the form that is asked for.",
        "permission": {"*": "deny"},
    }
    config = {
        "agent": {_AGENT: agent},
        "share": "disabled",
        "snapshot": False,
        "mcp": {name: {"enabled": False} for name in server_names(INSTALLER.user_files(Path()))},
    }
    variables = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}
    return Launch(_ARGUMENTS, question, variables, {"opencode.json": json.dumps(config)})


def read_reply(output: str) -> ModelReply:
    reply = ModelReply()
    for event in json_lines(output):
        match event:
            case {"type": "text", "part": {"text": str(text)}}:
                reply = ModelReply(text)
            case {"type": "error", "error": {"data": {"message": str(error)}}}:
                reply = ModelReply(error=error)
    return reply
