"""Cursor's hook payloads and answers. Known from its docs and its SDK's source."""

from __future__ import annotations

import os

from pathrule.base.request import variable
from pathrule.base.wording import joined
from pathrule.clients.events import AFTER, BEFORE, PROMPT, START, TURN_END, Reply
from pathrule.clients.homes import home_folder
from pathrule.clients.translation import (
    COMPACTION,
    Dialect,
    StartFiles,
    mapping,
    native_path,
    number,
    reply,
    text,
    tool_result,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Answer, Event
    from pathrule.clients.translation import Fields

HOOKS = ".cursor/hooks.json"
DIALECT = Dialect(
    "cursor",
    events={
        "sessionStart": START,
        "beforeSubmitPrompt": PROMPT,
        "preToolUse": BEFORE,
        "postToolUse": AFTER,
        "postToolUseFailure": AFTER,
        "stop": TURN_END,
        "preCompact": COMPACTION,
    },
    tools={
        **{name: name for name in ("Read", "Grep", "Glob", "Write", "Edit", "Delete")},
        "Shell": "Shell",
        "WriteShellStdin": "Script",
        "List": "Glob",
        "ApplyPatch": "Patch",
        "FetchMcpResource": "Write",
        "Fetch": "WebFetch",
        "StrReplace": "Edit",
    },
    start_files=StartFiles(
        ("AGENTS.md",),
        rules={".cursor/rules": lambda header: "alwaysapply:true" in header},
        companions=("cursor",),
    ),
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    workspace = _workspace(payload)
    # A command's folder is given in both places, and may be relative.
    folder = "" if text(mapping(payload, "tool_input"), "cwd") else text(payload, "cwd")
    usual = {
        **payload,
        "session_id": text(payload, "conversation_id", "session_id"),
        "cwd": os.path.join(workspace, native_path(folder)),
    }
    event = DIALECT.read(usual, launched=workspace)
    if event and event.kind == TURN_END:
        event.has_ended = payload.get("status") not in ("aborted", "error")
    elif event and event.kind == AFTER:
        has_failed = payload["hook_event_name"] == "postToolUseFailure"
        event.status = 1 if has_failed else number(tool_result(payload), "exitCode")
    return event


def write_reply(payload: Fields, answer: Answer) -> Reply:
    if not answer.decision:
        # Cursor counts silence as a failure of the hook.
        return Reply(reply(additional_context=answer.context).stdout or "{}")
    if payload.get("hook_event_name") == "stop":
        return reply(followup_message=answer.reason)
    # Versions differ in which message reaches the model. After exit code 2, the message would be this JSON.
    message = joined(answer.reason, answer.context)
    return reply(permission=answer.decision, user_message=message, agent_message=message)


def hook_files(payload: Fields) -> list[str]:
    return [os.path.join(_workspace(payload), HOOKS), home_folder(HOOKS)]


def _workspace(payload: Fields) -> str:
    """The project's folder. A window can hold several, or none."""
    roots = payload.get("workspace_roots")
    folders = (
        [native_path(root) for root in roots if isinstance(root, str)] if isinstance(roots, list) else []
    )
    project = native_path(variable("CURSOR_PROJECT_DIR"))
    return folders[0] if folders and project not in folders else project
