"""What translators share. Most clients follow Claude Code's payloads, under names of their own.

A translator declares a `Dialect`, brings its payload to that usual shape, and has the dialect read it.
"""

from __future__ import annotations

import os

from pathrule.actions.calls import ToolCall
from pathrule.base.errors import UserError
from pathrule.base.globs import expand_braces
from pathrule.base.request import absolute, expand_home
from pathrule.base.stdlib import from_json, to_json
from pathrule.clients.events import BATCH_END, GO_ON, START, TURN_END, Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pathrule.actions.plan import CallPlan
    from pathrule.clients.events import Answer
    from pathrule.clients.preloaded import LoadedInstructions

    Fields = dict[str, Any]

COMPACTION = "compaction"
"""A kind of event: the context is being replaced by a summary, and the answer cannot add to it."""

ON_WINDOWS = os.name == "nt"

# What clients call their tools' arguments. Only a tool that a dialect lists has any of them read.
_COMMAND = ("command", "command_line", "input", "text_input", "bytes_input")
_BACKGROUND = ("run_in_background", "is_background", "isBackground", "mode")
_FOLDER = ("workdir", "dir_path", "working_directory", "cwd")
_PATH = (
    *("file_path", "filePath", "notebook_path", "path", "download_path"),
    *("dir_path", "dirPath", "target_directory"),
)
_PATHS = ("paths", "file_paths")
_PATTERN = ("pattern", "glob_pattern", "query")
_PICKED = ("glob", "glob_pattern", "include", "include_pattern", "includePattern")
_CONTENT = ("content", "contents", "file_text")
_EDITS = ("edits", "replacements")
_OLD = ("old_string", "oldString", "old_str")
_NEW = ("new_string", "newString", "new_str")
NEW_TEXT_KEYS = (*_CONTENT, *_NEW)
FILE_TEXT_KEYS = (*NEW_TEXT_KEYS, *_OLD)
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple")
_PATCH = ("command", "patchText", "patch", "input")
_RESULT = ("tool_response", "tool_result", "tool_output", "error")
_RETURNS = ("loop_count", "stop_hook_active")


class StartFiles:
    """The instruction files that a client loads by itself, when a session starts and as it goes.

    choices     Looked for where it starts: of each, the first that exists.
    fallback    Looked for if it finds none of those.
    imports     It follows `@path` in those files that have one of these names.
    rules       Folders of rule files. Each has a test of a header, in lower case and without spaces and
                quotes, for a file that is always loaded.
    flat        It reads no subfolder of those.
    skills      Folders whose skills it lists.
    climbs      It looks for all these in each folder above too, up to the root.
    companions  Which of our generated files it reads, apart from the block in AGENTS.md.
    most_bytes  Where it cuts the `choices` off, taken together.
    subagents   The types of subagent that get its list of skills, and whether each gets the files too.
    on_demand   The tools on which it loads the `choices` of the folders down to a path, and the `path_rules`.
                `@` stands for a file that a prompt attaches. Only `Read` and `@` load a `fallback`.
    shell_readers  The programs that load those too, when one is run alone on one file.
    path_rules  For some of the `rules`, the header's key that holds a rule's globs.
    """

    def __init__(
        self,
        *choices: tuple[str, ...],
        fallback: str = "",
        climbs: bool = False,
        imports: tuple[str, ...] = (),
        rules: dict[str, Callable[[str], bool]] | None = None,
        flat: bool = False,
        skills: tuple[str, ...] = (),
        companions: tuple[str, ...] = (),
        most_bytes: int = 2**20,
        subagents: dict[str, bool] | None = None,
        on_demand: tuple[str, ...] = (),
        shell_readers: tuple[str, ...] = (),
        path_rules: dict[str, str] | None = None,
    ) -> None:
        self.choices = choices
        self.fallback = fallback
        self.climbs = climbs
        self.imports = imports
        self.rules = rules or {}
        self.flat = flat
        self.skills = skills
        self.companions = companions
        self.most_bytes = most_bytes
        self.subagents = subagents or {}
        self.on_demand = on_demand
        self.shell_readers = shell_readers
        self.path_rules = path_rules or {}

    def describe(self, event: Event, launched: str, agent_type: str) -> None:
        """Tell an event what its client loads, having started in `launched`. Files are read only if asked."""
        instructions = None

        def loaded() -> LoadedInstructions:
            nonlocal instructions
            if instructions is None:
                from pathrule.clients.preloaded import LoadedInstructions

                instructions = LoadedInstructions(self, launched, agent_type if event.agent else None)
            return instructions

        event.preloaded = lambda entry: loaded().holds(entry)
        event.loaded = loaded if self.on_demand else None


class Dialect:
    """One client's names and abilities.

    events           Each event's kind.
    tools            For each tool, Claude Code's of the same use. There are four more: `Shell` is PowerShell
                     on Windows and else `Bash`, `Script` runs code that the payload does not show,
                     and `Patch` and `Delete` change files.
    without_context  The events whose answer cannot carry context.
    """

    def __init__(
        self,
        client: str,
        events: dict[str, str],
        tools: dict[str, str],
        start_files: StartFiles,
        *,
        without_context: tuple[str, ...] = (),
        can_ask: bool = False,
    ) -> None:
        self.client = client
        self.events = events
        self.tools = tools
        self.start_files = start_files
        self.without_context = without_context
        self.can_ask = can_ask

    def read(self, payload: Fields, *, launched: str = "", aliases: tuple[str, ...] = ()) -> Event | None:
        """The event in a payload of the usual shape, or None if it is not one of ours.

        `launched` is where the client started, if not in `cwd`. `aliases` are more names of the tool.
        """
        name = text(payload, "hook_event_name")
        kind = self.events.get(name)
        if kind is None:
            return None
        cwd = absolute(text(payload, "cwd"))
        call, folder = self._call(payload, cwd, aliases)
        prompt = text(payload, "prompt")
        event = Event(
            START if kind == COMPACTION else kind,
            client=self.client,
            session=text(payload, "session_id"),
            agent=text(payload, "agent_id"),
            cwd=folder,
            # A new session has nothing to forget. If it did, a second registration would push it all again.
            forgets=kind == COMPACTION or (kind == START and payload.get("source") in ("clear", "compact")),
            prompt="" if GO_ON in prompt else prompt,
            call=call,
            output=_output(payload) if call.command else "",
            takes_context=kind not in (COMPACTION, TURN_END) and name not in self.without_context,
            can_ask=self.can_ask,
            ends_batches=BATCH_END in self.events.values(),
        )
        event.has_ended = not (call.in_background or payload.get("is_interrupt"))
        if kind == TURN_END and (returns := _first(payload, _RETURNS)) is not None:
            event.stop_id = f"{returns} {text(payload, 'last_assistant_message')}"
        self.start_files.describe(event, launched or cwd, text(payload, "agent_type"))
        return event

    def _call(self, payload: Fields, cwd: str, aliases: tuple[str, ...]) -> tuple[ToolCall, str]:
        """The call, and the folder that it runs in."""
        tool, arguments = text(payload, "tool_name"), mapping(payload, "tool_input")
        use = self.tools.get(tool, "")
        if use == "Shell":
            use = "PowerShell" if ON_WINDOWS else "Bash"
        command = ""
        if use in ("Bash", "PowerShell"):
            command, aliases = text(arguments, *_COMMAND), ("Bash",)
        elif use == "Script":
            command = tool  # As a program that nobody knows, it is checked afterwards.
        if command and (folder := text(arguments, *_FOLDER)):
            cwd = os.path.normpath(os.path.join(cwd, native_path(folder)))
        call = ToolCall(
            tool,
            f"{tool} {cwd} {command or arguments}",
            aliases=(use, *aliases) if use else aliases,
            id=text(payload, "tool_use_id"),
            command=command,
            shell="powershell" if use == "PowerShell" else "bash",
            add_files=lambda plan: _add_files(plan, use, payload.get("tool_input"), cwd),
            in_background=tool == "Monitor" or _first(arguments, _BACKGROUND) in (True, "async"),
        )
        return call, cwd


def tool_result(payload: Fields) -> Fields:
    """Return the fields of a tool's result, which may be bare text, or JSON in a string."""
    result = _first(payload, _RESULT)
    if isinstance(result, str) and result.startswith('{"'):
        try:
            result = from_json(result)
        except (ValueError, RecursionError):
            pass
    return result if isinstance(result, dict) else {"output": result}


def _output(payload: Fields) -> str:
    return "\n".join(value for value in tool_result(payload).values() if isinstance(value, str))


def _add_files(plan: CallPlan, use: str, given: object, cwd: str) -> None:
    """Add what a tool of this use does to files. A patch may be given as bare text."""
    arguments = given if isinstance(given, dict) else {"patch": given}
    named = text(arguments, *_PATH)
    path = _located(named, cwd)
    paths = [_located(each, cwd) for each in texts(arguments, *_PATHS)] + ([path] if named else [])
    if use == "Glob":
        for folder in paths or [cwd]:
            plan.look(os.path.join(folder, folder_of(text(arguments, *_PATTERN))))
    elif use in ("Read", "Grep"):
        for place in paths or ([cwd] if use == "Grep" else []):
            plan.read(place)
            for pattern in texts(arguments, *_PICKED):
                read_matching(plan, place, pattern)
    elif use == "Delete" and named:
        plan.delete(path)
    elif use == "Patch":
        from pathrule.actions.patches import plan_apply_patch

        plan_apply_patch(plan, text(arguments, *_PATCH), cwd)
    elif use == "NotebookEdit" and named:
        from pathrule.actions.notebooks import edited

        before = plan.text(path)
        cell = [text(arguments, key) for key in ("cell_id", "edit_mode", "new_source")]
        plan.write(path, lambda: edited(before(), *cell))
    elif use in ("Write", "Edit"):
        edits = _first(arguments, _EDITS)
        for change in edits if isinstance(edits, list) and edits else [arguments]:
            if isinstance(change, dict) and (file := text(change, *_PATH) or named):
                _add_change(plan, _located(file, cwd), change)


def read_matching(plan: CallPlan, folder: str, pattern: str) -> None:
    """Add a search of the files that a glob picks: a look at its folder, and a read of those it names."""
    try:
        choices = expand_braces(native_path(pattern))
    except UserError:
        choices = [pattern]
    for choice in choices:
        fixed = folder_of(choice)
        within = fixed.rpartition("/")[0] if fixed == choice else fixed
        plan.read_picked(os.path.join(folder, within), choice[len(within) :].lstrip("/"))
        if fixed:
            plan.look(os.path.join(folder, fixed))


def _add_change(plan: CallPlan, path: str, change: Fields) -> None:
    """Plan a write or an edit. Some clients have one tool for both, so the arguments decide."""
    from pathrule.actions.edits import plan_edit, plan_excerpt, plan_write

    if (new := _first(change, _NEW)) is not None:
        plan_edit(plan, path, _first(change, _OLD) or "", new, bool(_first(change, _EVERYWHERE)))
    elif excerpt := text(change, "code"):
        plan_excerpt(plan, path, excerpt)
    else:
        plan_write(plan, path, _first(change, _CONTENT))


def _located(path: str, cwd: str) -> str:
    return os.path.join(cwd, expand_home(native_path(path)))


def native_path(path: str, windows: bool = ON_WINDOWS) -> str:
    """A path as the system spells it. Editors name `C:/repo` as a URI does: `/C:/repo`."""
    return path[1:] if windows and path[:1] == "/" and path[2:3] == ":" else path


def folder_of(pattern: str) -> str:
    """The part of a glob before its first wildcard."""
    first = min((at for sign in "*?{" if (at := pattern.find(sign)) >= 0), default=len(pattern))
    return pattern if first == len(pattern) else pattern[:first].rpartition("/")[0]


def text(fields: Fields, *keys: str) -> str:
    """The first of these fields that holds text, whatever else the client sent."""
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")


def texts(fields: Fields, *keys: str) -> list[str]:
    """The texts in these fields, each of which may hold one or a list."""
    values = (value if isinstance(value, list) else [value] for value in map(fields.get, keys))
    return [item for items in values for item in items if isinstance(item, str) and item]


def number(fields: Fields, key: str) -> int | None:
    value = fields.get(key)
    return value if isinstance(value, int) else None


def mapping(fields: Fields, key: str) -> Fields:
    value = fields.get(key)
    return value if isinstance(value, dict) else {}


def _first(fields: Fields, keys: tuple[str, ...]) -> object:
    return next((value for key in keys if (value := fields.get(key)) is not None), None)


def mcp_name(server: str, tool: str) -> str:
    """An MCP tool's name in Claude Code."""
    return f"mcp__{server}__{tool}"


def permission(answer: Answer) -> Fields:
    """An answer in Claude Code's words."""
    return {
        "permissionDecision": answer.decision,
        "permissionDecisionReason": answer.reason,
        "additionalContext": answer.context,
    }


def block(answer: Answer) -> Fields:
    """A denial in the words that Claude Code has for the end of a turn."""
    return {"decision": answer.decision and "block", "reason": answer.reason}


def usual_reply(payload: Fields, answer: Answer) -> Reply:
    """The reply that Claude Code reads."""
    is_stop = payload.get("hook_event_name") == "Stop"
    fields = block(answer) if is_stop else nested(payload, **permission(answer))
    return reply(**fields, systemMessage=answer.notice)


def nested(payload: Fields, **fields: str) -> Fields:
    """Fields where Claude Code has them: under the event's name."""
    given = _filled(fields)
    return {"hookSpecificOutput": given and {"hookEventName": text(payload, "hook_event_name"), **given}}


def reply(**fields: object) -> Reply:
    """A JSON reply with the fields that are not empty. A null field can void the whole answer."""
    given = _filled(fields)
    return Reply(to_json(given) if given else "")


def _filled(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value}
