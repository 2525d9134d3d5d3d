"""What our plugin sends from OpenCode, which has no command hooks, and what it expects back."""

from __future__ import annotations

from pathrule.clients.events import AFTER, BEFORE, PROMPT, START, TURN_END
from pathrule.clients.translation import COMPACTION, Dialect, StartFiles, mcp_name, number, reply, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Answer, Event, Reply
    from pathrule.clients.translation import Fields

_DIALECT = Dialect(
    "opencode",
    events={
        "session.start": START,
        "chat.message": PROMPT,
        "tool.execute.before": BEFORE,
        "tool.execute.after": AFTER,
        "session.idle": TURN_END,
        "session.compacted": COMPACTION,
    },
    tools={
        "bash": "Shell",
        "read": "Read",
        "grep": "Grep",
        "glob": "Glob",
        "list": "Glob",
        "write": "Write",
        "edit": "Edit",
        "multiedit": "Edit",
        "patch": "Patch",
        "apply_patch": "Patch",
        "webfetch": "WebFetch",
        "websearch": "WebSearch",
    },
    start_files=StartFiles(
        ("AGENTS.md",),
        fallback="CLAUDE.md",
        climbs=True,
        skills=(".opencode/skills", ".claude/skills", ".agents/skills"),
        on_demand=("Read",),
    ),
    without_context=("tool.execute.before",),
)


def read_event(payload: Fields, flags: list[str]) -> Event | None:
    tool, servers = text(payload, "tool_name"), payload.get("servers")
    aliases = tuple(
        mcp_name(server, tool.removeprefix(f"{server}_"))
        for server in (servers if isinstance(servers, list) else ())
        if tool.startswith(f"{server}_")
    )
    if event := _DIALECT.read(payload, aliases=aliases):
        event.status = number(payload, "exit_code")
        event.can_send_back = not payload.get("is_headless")
    return event


def write_reply(payload: Fields, answer: Answer) -> Reply:
    return reply(denial=answer.reason, context=answer.context, notice=answer.notice)
