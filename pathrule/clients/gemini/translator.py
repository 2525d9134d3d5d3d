"""Gemini CLI's hook payloads and answers."""

from __future__ import annotations

import os

from pathrule.clients.events import AFTER, BEFORE, PROMPT, START, TURN_END
from pathrule.clients.translation import (
    COMPACTION,
    Dialect,
    StartFiles,
    folder_of,
    mapping,
    mcp_name,
    nested,
    read_matching,
    reply,
    text,
    texts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan
    from pathrule.clients.events import Answer, Event, Reply
    from pathrule.clients.translation import Fields

DIALECT = Dialect(
    "gemini",
    events={
        "SessionStart": START,
        "BeforeAgent": PROMPT,
        "BeforeTool": BEFORE,
        "AfterTool": AFTER,
        "AfterAgent": TURN_END,
        "PreCompress": COMPACTION,
    },
    tools={
        "run_shell_command": "Shell",
        "read_file": "Read",
        "read_many_files": "Read",
        "grep_search": "Grep",
        "search_file_content": "Grep",
        "glob": "Glob",
        "list_directory": "Glob",
        "write_file": "Write",
        "replace": "Edit",
        "web_fetch": "WebFetch",
        "google_web_search": "WebSearch",
    },
    start_files=StartFiles(
        ("GEMINI.md",),
        climbs=True,
        imports=("GEMINI.md",),
        skills=(".gemini/skills", ".agents/skills"),
        on_demand=("read_file", "write_file", "replace", "list_directory"),
    ),
    without_context=("BeforeTool",),
)
_UNFINISHED = ("Command moved to background", "Command is running in background", "Command was ")
_AFTER_THE_OUTPUT = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    if payload.get("trigger") == "auto":
        return None  # This comes before every model request, whether or not anything is then compressed.
    mcp = mapping(payload, "mcp_context")
    aliases = (mcp_name(text(mcp, "server_name"), text(mcp, "tool_name")),) if mcp else ()
    event = DIALECT.read({**payload, "prompt": _typed(text(payload, "prompt"))}, aliases=aliases)
    if event and event.call.tool == "read_many_files":
        patterns = texts(mapping(payload, "tool_input"), "include")
        event.call.add_files = lambda plan: _read_many(plan, patterns, event.cwd)
    elif event and event.call.tool == "invoke_agent":
        # A subagent's calls look like its parent's, so neither may count as told what the other was.
        event.forgets = True
    elif event and event.kind == AFTER and event.call.command:
        _read_ending(event, mapping(payload, "tool_response"))
    return event


def write_reply(payload: Fields, answer: Answer) -> Reply:
    context = nested(payload, additionalContext=answer.context)
    return reply(decision=answer.decision, reason=answer.reason, **context, systemMessage=answer.notice)


def _read_ending(event: Event, result: Fields) -> None:
    """Tell how a command ended from the lines around its output. A status of 0 is left out."""
    told = text(result, "llmContent").removeprefix("<untrusted_context>\n")
    event.output = told.removeprefix("Output: ")
    event.has_ended = not told.startswith(_UNFINISHED)
    lines = told.removesuffix("\n</untrusted_context>").rsplit("\n", 5)
    fields = {}
    while lines and (field := lines.pop().partition(": "))[0] in _AFTER_THE_OUTPUT:
        fields[field[0]] = field[2]
    if result.get("error") or "Signal" in fields or fields.get("Exit Code", "0") != "0":
        event.status = 1
    elif fields:
        event.status = 0


def _typed(prompt: str) -> str:
    """The user's own words. Run headless, the client puts what the session's hooks said before them."""
    return prompt.partition("</hook_context>")[2].lstrip() if prompt.startswith("<hook_context>") else prompt


def _read_many(plan: CallPlan, patterns: list[str], cwd: str) -> None:
    for pattern in patterns:
        plan.read(os.path.join(cwd, folder_of(pattern)))
        if folder_of(pattern) != pattern:
            read_matching(plan, cwd, pattern)
