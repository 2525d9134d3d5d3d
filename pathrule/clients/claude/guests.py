"""Answers the clients that run Claude Code's hooks beside their own: once, and in their own dialect."""

from __future__ import annotations

import os

from pathrule.base.locks import open_private
from pathrule.base.places import digest, pending_folder
from pathrule.base.stdlib import from_json
from pathrule.base.text import text_on_disk
from pathrule.clients.events import Reply
from pathrule.clients.registry import client_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from pathrule.clients.events import Answer, Event, Translator
    from pathrule.clients.translation import Fields

    class Guest(Translator, Protocol):
        def hook_files(self, payload: Fields) -> list[str]:
            """Where the client has loaded hooks of its own from."""


def read_event(client: str, payload: Fields) -> Event | None:
    guest: Guest = client_module(client, "translator")
    if any(_runs_us(file, client) for file in guest.hook_files(payload)):
        return None
    return guest.read_event(payload, [])


def write_reply(client: str, payload: Fields, answer: Answer) -> Reply:
    if answer.context and not answer.decision and _was_said(f"{payload} {answer.context}"):
        answer.context = ""
    guest: Guest = client_module(client, "translator")
    # To Claude Code's command line, any exit code but 0 means that the launcher did not start.
    return Reply(guest.write_reply(payload, answer).stdout)


def _runs_us(file: str, client: str) -> bool:
    text = text_on_disk(file)
    if f"pathrule hook {client}" not in text:
        return False
    try:
        return not from_json(text).get("disableAllHooks")
    except (ValueError, AttributeError):
        return False


def _was_said(words: str) -> bool:
    """Note these words, and return whether they were noted before.

    A guest runs both the shared and the local settings' handler, and a warning would come from each.
    """
    try:
        os.close(open_private(os.path.join(pending_folder(), digest(words)), os.O_WRONLY | os.O_EXCL))
    except OSError as error:
        return isinstance(error, FileExistsError)
    return False
