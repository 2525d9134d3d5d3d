"""The hook payloads and answers of Devin Local, and of Cascade before it. Known from their docs alone."""

from __future__ import annotations

import os

from pathrule.base.request import variable
from pathrule.clients.events import AFTER, BEFORE, PROMPT, START, TURN_END, Reply
from pathrule.clients.homes import application_folder, xdg_folder
from pathrule.clients.translation import (
    COMPACTION,
    Dialect,
    StartFiles,
    block,
    mapping,
    mcp_name,
    nested,
    reply,
    text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Answer, Event
    from pathrule.clients.translation import Fields

PROJECT_HOOKS = ".devin/hooks.v1.json"
DEVIN = Dialect(
    "windsurf",
    events={
        "SessionStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": BEFORE,
        "PostToolUse": AFTER,
        "Stop": TURN_END,
        "PostCompaction": COMPACTION,
    },
    tools={
        "exec": "Shell",
        "write_to_process": "Shell",
        "read": "Read",
        "notebook_read": "Read",
        "grep": "Grep",
        "glob": "Glob",
        "write": "Write",
        "edit": "Edit",
        "notebook_edit": "NotebookEdit",
        "apply_patch": "Patch",
        "webfetch": "WebFetch",
    },
    start_files=StartFiles(
        ("AGENTS.md",),
        rules={".devin/rules": lambda header: "trigger:always_on" in header},
        flat=True,
        companions=("windsurf",),
    ),
    without_context=("PreToolUse",),
)
CASCADE = Dialect(
    "windsurf",
    events={
        "pre_read_code": BEFORE,
        "pre_write_code": BEFORE,
        "pre_run_command": BEFORE,
        "pre_mcp_tool_use": BEFORE,
        "post_run_command": AFTER,
    },
    tools={"read_code": "Read", "write_code": "Edit", "run_command": "Shell"},
    start_files=StartFiles(),
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    if "agent_action_name" in payload:
        return _read_cascade(payload)
    arguments = mapping(payload, "tool_input")
    server, tool = text(arguments, "server_name"), text(arguments, "tool_name")
    aliases = (mcp_name(server, tool),) if payload.get("tool_name") == "mcp_call_tool" else ()
    event = DEVIN.read({**payload, "cwd": text(payload, "cwd") or _project()}, aliases=aliases)
    if event and mapping(payload, "tool_response").get("success") is False:
        event.status = 1  # Success may only mean that the command started, so then its output decides.
    return event


def write_reply(payload: Fields, answer: Answer) -> Reply:
    if "agent_action_name" in payload:
        # Only a block reaches Cascade's model. Standard output is for the user.
        if answer.decision:
            return Reply(stderr=answer.reason, exit_code=2)
        return Reply(answer.context or answer.notice)
    return reply(**block(answer), **nested(payload, additionalContext=answer.context))


def hook_files(payload: Fields) -> list[str]:
    return [os.path.join(_project(), PROJECT_HOOKS), os.path.join(user_folder(), "config.json")]


def user_folder() -> str:
    return application_folder("devin") if os.name == "nt" else xdg_folder("devin")


def _project() -> str:
    return variable("DEVIN_PROJECT_DIR")


def _read_cascade(payload: Fields) -> Event | None:
    action, details = text(payload, "agent_action_name"), mapping(payload, "tool_info")
    server, tool = text(details, "mcp_server_name"), text(details, "mcp_tool_name")
    usual = {
        "hook_event_name": action,
        "session_id": text(payload, "trajectory_id"),
        "tool_name": mcp_name(server, tool) if tool else action.partition("_")[2],
        "tool_input": details,
    }
    if event := CASCADE.read(usual):
        event.preloaded = lambda entry: True  # Nothing can be pushed: the companion files carry the records.
    return event
