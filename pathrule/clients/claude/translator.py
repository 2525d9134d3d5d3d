"""Claude Code's hook payloads and answers."""

from __future__ import annotations

import os

from pathrule.runtime.events import AFTER, BATCH_END, BEFORE, PROMPT, START, Call, Event, Reply
from pathrule.runtime.places import find_root, git_folder
from pathrule.runtime.stdlib import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pathrule.runtime.events import Answer
    from pathrule.runtime.plan import Plan

_KINDS = {
    "SessionStart": START,
    "SubagentStart": START,
    "UserPromptSubmit": PROMPT,
    "PreToolUse": BEFORE,
    "PostToolUse": AFTER,
    "PostToolUseFailure": AFTER,
    "PostToolBatch": BATCH_END,
}
_SHELLS = ("Bash", "Monitor")
_SHARED_SETTINGS = ".claude/settings.json"
_LOCAL_SETTINGS = ".claude/settings.local.json"
_RUN_INIT = (
    "run `pathrule init` in this clone, or its rules will be off whenever Claude Code starts in a subfolder."
)


def read_event(payload: dict[str, Any], flags: list[str]) -> Event | None:
    kind = _KINDS.get(_text(payload, "hook_event_name"))
    cwd = os.path.abspath(_text(payload, "cwd"))
    as_plugin = "--plugin" in flags
    if kind is None or (as_plugin and not _plugin_answers(cwd)):
        return None
    starts_session = payload["hook_event_name"] == "SessionStart"
    return Event(
        kind,
        client="claude",
        session=_text(payload, "session_id"),
        agent=_text(payload, "agent_id"),
        cwd=cwd,
        forgets=starts_session and _text(payload, "source") != "resume",
        prompt=_text(payload, "prompt"),
        call=_call(payload, cwd),
        can_ask=True,
        ends_batches=True,
        notices=(_RUN_INIT,) if starts_session and not as_plugin and _lacks_local_settings(cwd) else (),
    )


def write_reply(payload: dict[str, Any], answer: Answer) -> Reply:
    """A null field would void the whole answer, so what is empty is left out."""
    fields = {
        "permissionDecision": answer.decision,
        "permissionDecisionReason": answer.reason,
        "additionalContext": answer.context,
    }
    output: dict[str, object] = {}
    if given := {name: value for name, value in fields.items() if value}:
        output["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **given}
    if answer.notice:
        output["systemMessage"] = answer.notice
    return Reply(to_json(output) if output else "")


def _call(payload: dict[str, Any], cwd: str) -> Call:
    tool, given = _text(payload, "tool_name"), payload.get("tool_input")
    arguments = given if isinstance(given, dict) else {}
    command = _text(arguments, "command") if tool in _SHELLS else ""
    return Call(
        tool,
        f"{tool} {cwd} {command or arguments}",
        id=_text(payload, "tool_use_id"),
        command=command,
        add_files=lambda plan: _add_files(plan, tool, arguments, cwd),
    )


def _add_files(plan: Plan, tool: str, arguments: dict[str, Any], cwd: str) -> None:
    named = _text(arguments, "file_path") or _text(arguments, "notebook_path") or _text(arguments, "path")
    path = os.path.join(cwd, os.path.expanduser(named))
    if tool == "Glob":
        plan.look(os.path.join(path, _folder_of(_text(arguments, "pattern"))))
    elif tool == "Grep" or (tool == "Read" and named):
        plan.read(path)
    elif named and tool in ("Write", "Edit", "MultiEdit", "NotebookEdit"):
        _add_write(plan, tool, arguments, path)


def _add_write(plan: Plan, tool: str, arguments: dict[str, Any], path: str) -> None:
    from pathrule.runtime.edits import plan_edit, plan_write

    if tool == "Write":
        plan_write(plan, path, arguments.get("content"))
    elif tool == "NotebookEdit":
        from pathrule.runtime.notebooks import edited

        before, cell = (
            plan.text(path),
            [_text(arguments, key) for key in ("cell_id", "edit_mode", "new_source")],
        )
        plan.write(path, lambda: edited(before(), *cell))
    else:
        edits = arguments.get("edits")
        for edit in edits if isinstance(edits, list) else [arguments]:
            if isinstance(edit, dict):
                plan_edit(
                    plan, path, edit.get("old_string"), edit.get("new_string"), bool(edit.get("replace_all"))
                )


def _folder_of(pattern: str) -> str:
    """The part of a glob before its first wildcard."""
    first = min((at for sign in "*?{" if (at := pattern.find(sign)) >= 0), default=len(pattern))
    return pattern if first == len(pattern) else pattern[:first].rpartition("/")[0]


def _plugin_answers(cwd: str) -> bool:
    """The plugin runs in every project, and beside the project's own handlers. It leaves those the word."""
    launched = os.environ.get("CLAUDE_PROJECT_DIR") or cwd
    root = find_root(launched)
    if root is None or not os.path.isdir(os.path.join(root, ".pathrule")):
        return False
    loaded = [(launched, _SHARED_SETTINGS), (root, _LOCAL_SETTINGS), (_main_checkout(root), _LOCAL_SETTINGS)]
    return not any(_registers_us(folder, name) for folder, name in loaded)


def _lacks_local_settings(cwd: str) -> bool:
    root = find_root(cwd)
    return root is not None and not any(
        _registers_us(at, _LOCAL_SETTINGS) for at in (root, _main_checkout(root))
    )


def _main_checkout(root: str) -> str:
    """A linked worktree's git folder is MAIN/.git/worktrees/NAME."""
    folder = os.path.normpath(git_folder(root) or root)
    return (
        folder.partition(os.path.join(os.sep + ".git", "worktrees", ""))[0] if "worktrees" in folder else root
    )


def _registers_us(folder: str, name: str) -> bool:
    from pathrule.runtime.text import text_on_disk

    return "pathrule hook claude" in text_on_disk(os.path.join(folder, name))


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""
