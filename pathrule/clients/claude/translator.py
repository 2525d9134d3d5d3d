"""Claude Code's hook payloads and answers."""

from __future__ import annotations

from pathrule.base.request import absolute, is_set, variable
from pathrule.clients.events import AFTER, BATCH_END, BEFORE, PROMPT, START, TURN_END
from pathrule.clients.translation import Dialect, StartFiles, mapping, text, usual_reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Answer, Event, Reply
    from pathrule.clients.translation import Fields

DIALECT = Dialect(
    "claude",
    events={
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": BEFORE,
        "PostToolUse": AFTER,
        "PostToolUseFailure": AFTER,
        "PostToolBatch": BATCH_END,
        "Stop": TURN_END,
    },
    tools={
        **{name: name for name in ("Bash", "PowerShell", "Read", "Grep", "Glob", "Write", "Edit")},
        "NotebookEdit": "NotebookEdit",
        "Artifact": "Read",
        "Monitor": "Bash",
        "MultiEdit": "Edit",
    },
    start_files=StartFiles(
        ("CLAUDE.md",),
        (".claude/CLAUDE.md",),
        ("CLAUDE.local.md",),
        fallback="AGENTS.md",
        climbs=True,
        imports=("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
        rules={".claude/rules": lambda header: "paths:" not in header},
        skills=(".claude/skills",),
        subagents={"general-purpose": True, "Explore": False},
        on_demand=("Read", "Write", "Edit", "@"),
        shell_readers=("cat", "head", "tail", "nl", "sed"),
        path_rules={".claude/rules": "paths"},
    ),
    can_ask=True,
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    launched = variable("CLAUDE_PROJECT_DIR") or absolute(text(payload, "cwd"))
    if "--plugin" in flags:
        from pathrule.clients.claude.settings import plugin_answers

        if not plugin_answers(launched, at_start=payload.get("hook_event_name") == "SessionStart"):
            return None
    if guest := _guest(payload):
        from pathrule.clients.claude import guests

        return guests.read_event(guest, payload)
    event = DIALECT.read(payload, launched=launched)
    if event and payload["hook_event_name"] == "SessionStart":
        from pathrule.clients.claude.settings import advice, double_registration

        event.forgets = text(payload, "source") != "resume"
        event.notices = () if "--plugin" in flags else advice(event.cwd) + double_registration(event.cwd)
    if event and event.kind == AFTER:
        result = mapping(payload, "tool_response")
        event.status = int(payload["hook_event_name"] == "PostToolUseFailure")
        event.has_ended &= not any(map(result.get, ("interrupted", "backgroundTaskId", "taskId")))
    return event


def write_reply(payload: Fields, answer: Answer) -> Reply:
    if guest := _guest(payload):
        from pathrule.clients.claude import guests

        return guests.write_reply(guest, payload, answer)
    return usual_reply(payload, answer)


def _guest(payload: Fields) -> str:
    """The other client that is running Claude Code's hooks, if it is one.

    Claude Code inherits the variables of a client that started it, so the payload has the first word.
    """
    if "cursor_version" in payload:
        return "cursor"
    if "transcript_path" in payload and "timestamp" not in payload:
        return ""
    if is_set("COPILOT_CLI"):
        return "copilot"
    if is_set("DEVIN_PROJECT_DIR"):
        return "windsurf"
    in_vs_code = "timestamp" in payload and not is_set("CLAUDE_PROJECT_DIR")
    return "copilot" if in_vs_code else ""
