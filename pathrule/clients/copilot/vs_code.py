"""Makes up for what VS Code's payloads leave out, or give in a shape of their own."""

from __future__ import annotations

import os

from pathrule.actions.action import RUN
from pathrule.actions.calls import ToolCall, plan_call
from pathrule.base.locks import write_private
from pathrule.base.places import digest, pending_folder
from pathrule.base.text import text_on_disk
from pathrule.clients.events import AFTER, START
from pathrule.clients.translation import mapping, text, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Event
    from pathrule.clients.translation import Fields

_SUBAGENT_TOOLS = ("runSubagent", "search_subagent", "execution_subagent")
_SIGNS_OF_A_MOVE = ("cd", "chdir", "pushd", "popd", "-location", "sl ")
_NEXT_COMMAND = "pathrule-next-command"


def usual_arguments(payload: Fields) -> Fields:
    """A `tool_input` under the usual names, for the tools that need one."""
    tool, given = text(payload, "tool_name"), mapping(payload, "tool_input")
    if tool == "create_and_run_task":
        task = mapping(given, "task")
        command = " ".join([text(task, "command"), *map(_one_word, texts(task, "args"))])
        return {"tool_input": {"command": command, "cwd": text(given, "workspaceFolder")}}
    if tool == "edit_notebook_file":
        cell = {"cell_id": text(given, "cellId"), "edit_mode": text(given, "editType")}
        return {"tool_input": {**given, **cell, "new_source": "\n".join(texts(given, "newCode"))}}
    return {}


def follow_subagents(event: Event) -> None:
    """Start the context afresh around a subagent, whose calls look like its parent's."""
    if event.kind == START and event.agent:
        event.agent, event.forgets = "", True
    elif event.kind == AFTER and event.call.tool in _SUBAGENT_TOOLS:
        event.forgets = True


def follow_terminal(event: Event, arguments: Fields) -> None:
    """Give a command the folder where the session's last one ended. The payload has only the workspace's."""
    has_own_terminal = arguments.get("isBackground") is True or arguments.get("mode") == "async"
    if event.call.tool != "run_in_terminal" or has_own_terminal:
        return
    file = os.path.join(pending_folder(), digest(f"terminal\0{event.session}"))
    mover, _, folders = text_on_disk(file).partition("\n")
    earlier, _, latest = folders.partition("\n")
    this_call = digest(event.call.id)
    if event.kind == AFTER and mover == this_call:
        latest = earlier  # A second handler hears of the same call.
    if os.path.isdir(latest):
        event.cwd = latest
    if event.kind == AFTER and any(sign in event.call.command.lower() for sign in _SIGNS_OF_A_MOVE):
        try:
            write_private(file, os.fsencode("\n".join([this_call, event.cwd, _folder_after(event)])))
        except OSError:
            pass  # The after-command gate does not need the folder.


def _folder_after(event: Event) -> str:
    """Where the terminal stands after this command; empty if that cannot be worked out."""
    call = ToolCall("", "", command=f"{event.call.command}\n{_NEXT_COMMAND}", shell=event.call.shell)
    runs = (action for action in plan_call(call, event.cwd).actions if action.operation == RUN)
    folders = {action.path for action in runs if (_NEXT_COMMAND,) in action.commands}
    return folders.pop() if len(folders) == 1 else ""


def _one_word(argument: str) -> str:
    """A task's argument as its shell gets it. VS Code quotes only one that holds a space."""
    return f'"{argument}"' if " " in argument and argument[0] not in "'\"" else argument
