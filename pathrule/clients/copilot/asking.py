"""Runs Copilot CLI for one answer. It keeps the session on this machine, and has no setting against that."""

import json
from pathlib import Path

from pathrule.clients.asking import Launch, ModelReply, json_lines, server_names
from pathrule.clients.copilot.installer import INSTALLER

_ARGUMENTS = (
    "--output-format=json",
    "--available-tools=pathrule-none",  # An empty list would allow them all.
    "--disable-builtin-mcps",
    "--no-custom-instructions",
    "--no-ask-user",
    "--no-auto-update",
    "--no-remote-export",
    "--trust-folder",  # Or the folder's settings would not count. It holds nothing else.
)


def launch(question: str) -> Launch:
    servers = (f"--disable-mcp-server={name}" for name in server_names(INSTALLER.user_files(Path())))
    files = {".github/copilot/settings.json": json.dumps({"disableAllHooks": True})}
    return Launch([*_ARGUMENTS, *servers], question, files=files)


def read_reply(output: str) -> ModelReply:
    reply = ModelReply()
    for event in json_lines(output):
        match event:
            case {"type": "assistant.message", "data": {"content": str(text)}}:
                reply = ModelReply(text)
            case {"type": "session.error", "data": {"message": str(error)}}:
                reply = ModelReply(error=error)
    return reply
