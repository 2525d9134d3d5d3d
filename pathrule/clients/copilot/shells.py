"""Tells how Copilot CLI's commands end. One that takes over 30 seconds outlasts its tool call."""

from __future__ import annotations

import os

from pathrule.base.locks import write_private
from pathrule.base.places import digest, pending_folder
from pathrule.clients.events import AFTER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.events import Event

_READERS = ("read_bash", "read_powershell")
_NOTIFICATION = "<system_notification>\nShell command "


def follow_shells(event: Event, result: str) -> None:
    """Give the event its command's status. News of an earlier command's end becomes that call's AFTER."""
    if event.prompt.startswith(_NOTIFICATION):
        shell, _, outcome = event.prompt.rpartition("(shellId: ")[2].partition(") ")
        event.kind, event.prompt = AFTER, ""
        event.status = int(not outcome.startswith("has completed successfully"))
        event.call.id = _take_call(event, shell)
    elif event.call.command or event.call.tool in _READERS:
        note = result.rstrip().rpartition("\n")[2]
        shell = note.partition("shellId: ")[2].partition(" ")[0].rstrip(">")
        status = note.partition(" with exit code ")[2].rstrip(">")
        if status.lstrip("-").isdecimal():
            event.status, event.has_ended = int(status), True
            event.call.id = event.call.id if event.call.command else _take_call(event, shell)
            event.output = result
        elif note.startswith("<command ") and shell:
            event.has_ended = False
            if event.call.command:
                _keep_call(event, shell)


def _file(event: Event, shell: str) -> str:
    return os.path.join(pending_folder(), digest(f"shell\0{event.session}\0{shell}"))


def _keep_call(event: Event, shell: str) -> None:
    try:
        write_private(_file(event, shell), event.call.id.encode("utf-8", "surrogatepass"))
    except OSError:
        pass  # Then the run does not count, like any other in the background.


def _take_call(event: Event, shell: str) -> str:
    """The id of the call that was left running in this shell, or else the event's own."""
    try:
        with open(_file(event, shell), "rb") as file:
            call_id = file.read().decode("utf-8", "surrogatepass")
        os.unlink(_file(event, shell))
    except (OSError, ValueError):
        return event.call.id
    return call_id
