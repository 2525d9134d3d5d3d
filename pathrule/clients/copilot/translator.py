"""The hook payloads and answers of Copilot CLI and of VS Code, which read the same hook file."""

from __future__ import annotations

import os

from pathrule.base.places import find_root
from pathrule.base.request import absolute, is_set
from pathrule.clients.events import AFTER, BEFORE, PROMPT, START, TURN_END, ledger_file
from pathrule.clients.homes import home_folder
from pathrule.clients.translation import (
    COMPACTION,
    Dialect,
    StartFiles,
    block,
    mapping,
    mcp_name,
    nested,
    permission,
    reply,
    text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Answer, Event, Reply
    from pathrule.clients.translation import Fields

PROJECT_HOOKS = ".github/hooks/pathrule.json"
EVENTS = {
    "SessionStart": START,
    "SubagentStart": START,
    "UserPromptSubmit": PROMPT,
    "PreToolUse": BEFORE,
    "PostToolUse": AFTER,
    "Stop": TURN_END,
    "PreCompact": COMPACTION,
}
_TOOLS = {
    # The CLI
    **{name: name for name in ("Read", "Grep", "Glob", "Write", "Edit")},
    "Bash": "Shell",
    "write_bash": "Bash",
    **dict.fromkeys(("powershell", "PowerShell", "write_powershell"), "PowerShell"),
    "rg": "Grep",
    "web_fetch": "WebFetch",
    # VS Code
    **dict.fromkeys(("run_in_terminal", "send_to_terminal", "create_and_run_task"), "Shell"),
    **dict.fromkeys(("run_task", "run_notebook_cell", "runTests", "run_vscode_command"), "Script"),
    **dict.fromkeys(
        ("read_file", "view_image", "read_notebook_cell_output", "copilot_getNotebookSummary"), "Read"
    ),
    "grep_search": "Grep",
    **dict.fromkeys(("list_dir", "file_search", "create_directory"), "Glob"),
    "create_file": "Write",
    **dict.fromkeys(
        ("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"), "Edit"
    ),
    "edit_notebook_file": "NotebookEdit",
    "apply_patch": "Patch",
    "fetch_webpage": "WebFetch",
}
_INSTRUCTIONS = (("AGENTS.md",), (".github/copilot-instructions.md",))
_CLI = Dialect(
    "copilot",
    EVENTS,
    _TOOLS,
    StartFiles(
        *_INSTRUCTIONS,
        ("CLAUDE.md",),
        (".claude/CLAUDE.md",),
        ("GEMINI.md",),
        climbs=True,
        imports=("AGENTS.md", "CLAUDE.md"),
        rules={
            ".github/instructions": lambda header: "\napplyto:**\n" in f"{header}\n",
            ".claude/rules": lambda header: "paths:" not in header,
        },
        skills=(".github/skills", ".claude/skills", ".agents/skills"),
        companions=("copilot",),
        on_demand=("Read",),
        path_rules={".github/instructions": "applyTo", ".claude/rules": "paths"},
    ),
    can_ask=True,
)
_VS_CODE = Dialect(
    "copilot",
    EVENTS,
    _TOOLS,
    StartFiles(*_INSTRUCTIONS, companions=("copilot",)),
    can_ask=True,
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    if is_set("COPILOT_CLI"):
        event = read_cli_event(payload)
        if event and event.kind in (AFTER, PROMPT) and os.path.exists(ledger_file(event)):
            from pathrule.clients.copilot.shells import follow_shells

            follow_shells(event, text(mapping(payload, "tool_result"), "text_result_for_llm"))
        return event
    from pathrule.clients.copilot import vs_code

    usual, aliases = _in_usual_shape(payload), _mcp_names(text(payload, "tool_name"))
    event = _VS_CODE.read({**usual, **vs_code.usual_arguments(usual)}, aliases=aliases)
    if event:
        vs_code.follow_subagents(event)
        vs_code.follow_terminal(event, mapping(payload, "tool_input"))
    return event


def read_cli_event(payload: Fields) -> Event | None:
    return _CLI.read(_in_usual_shape(payload), aliases=_mcp_names(text(payload, "tool_name")))


def write_reply(payload: Fields, answer: Answer) -> Reply:
    """Answer both at once: the CLI reads the flat fields, and VS Code the nested ones."""
    fields = block(answer) if payload.get("hook_event_name") == "Stop" else permission(answer)
    return reply(**fields, **nested(payload, **fields), systemMessage=answer.notice)


def hook_files(payload: Fields) -> list[str]:
    cwd = absolute(text(payload, "cwd"))
    return [os.path.join(find_root(cwd) or cwd, PROJECT_HOOKS), user_hooks()]


def user_folder() -> str:
    return home_folder(".copilot", "COPILOT_HOME")


def user_hooks() -> str:
    return os.path.join(user_folder(), "hooks", "pathrule.json")


def _in_usual_shape(payload: Fields) -> Fields:
    return {**payload, **_edit_call(payload), **_subagent(payload)}


def _subagent(payload: Fields) -> Fields:
    """The usual fields for a subagent of the CLI, whose session is its own and whose start has no name."""
    session = text(payload, "parent_agent_id", "session_id", "agent_id")
    is_start = "agentName" in payload and "hook_event_name" not in payload
    return {"session_id": session, **({"hook_event_name": "SubagentStart"} if is_start else {})}


def _edit_call(payload: Fields) -> Fields:
    """The true fields of a patch or of a view of a file, both of which the CLI reports as `Edit`."""
    if payload.get("tool_name") != "Edit":
        return {}
    arguments = mapping(payload, "tool_input")
    if patch := text(payload, "tool_input") or text(arguments, "input", "patch"):
        return {"tool_name": "apply_patch", "tool_input": {"input": patch}}
    return {"tool_name": "Read"} if arguments.get("command") == "view" else {}


def _mcp_names(tool: str) -> tuple[str, ...]:
    """The MCP tools that this may be. The CLI joins server and tool with `-`, and VS Code with `_`."""
    name, joint = (tool[len("mcp_") :], "_") if tool.startswith("mcp_") else (tool, "-")
    return tuple(mcp_name(name[:at], name[at + 1 :]) for at, sign in enumerate(name[:200]) if sign == joint)
