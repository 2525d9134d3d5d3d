"""What a client's translator hands to the hook's handlers, and what it gets back."""

from __future__ import annotations

import os

from pathrule.actions.calls import ToolCall
from pathrule.base.places import digest, pending_folder, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from pathrule.cache.record import CachedRecord
    from pathrule.clients.preloaded import LoadedInstructions

    class Translator(Protocol):
        """What a client's `translator` module defines."""

        def read_event(self, payload: dict[str, Any], flags: list[str]) -> Event | None:
            """The payload as an event, or None for a call that is not ours to answer."""

        def write_reply(self, payload: dict[str, Any], answer: Answer) -> Reply: ...


START = "start"
"""A session or a subagent begins, resumes or was compacted."""
PROMPT = "prompt"
BEFORE = "before"
"""A tool is about to run."""
AFTER = "after"
"""A tool ran, or failed."""
BATCH_END = "batch end"
"""All the calls of one model message are over, so the model will now read what came with them."""
TURN_END = "stop"
"""The main agent ends its turn. A denial sends it back to work, with the reason."""

DIFF_SIGNS = ("diff --", "+++ ")
"""A command's output holds one of these if it shows a diff."""

DENY = "deny"
ASK = "ask"

GO_ON = "Do that now, and then finish. If it cannot be done, finish and tell the user why."
"""Ends the reason of a return. Some clients send that reason back to us as if the user had typed it."""


class Event:
    """One hook call, in no client's words.

    agent          Names a subagent; empty in the main conversation.
    forgets        On START: the context is new, or has lost what was pushed to it.
    output         On AFTER: what a shell command printed, if the client tells.
    takes_context  The answer can carry context. If not, it waits for the next event that can.
    can_ask        The client honours `ask`. If not, it becomes a denial.
    ends_batches   The client sends BATCH_END.
    preloaded      Tells whether the client has loaded a record's text by itself.
    loaded         Gives what it has loaded; None unless it loads more files as it touches paths.
    notices        What the translator has to tell the user.
    status         On AFTER: a shell command's exit status; None if the client does not tell.
    has_ended      False if the command or the turn was interrupted, or the command goes on in the background.
    stop_id        On TURN_END: equal where two registrations hear of one stop. Empty if that cannot be told.
    can_send_back  On TURN_END: the client lets a hook make the agent go on.
    is_trial       On BEFORE: the call is only tried out, so nothing is stored for later events.
    """

    is_trial = False

    def __init__(
        self,
        kind: str,
        *,
        client: str,
        session: str,
        cwd: str,
        agent: str = "",
        forgets: bool = False,
        prompt: str = "",
        call: ToolCall | None = None,
        output: str = "",
        takes_context: bool = True,
        can_ask: bool = False,
        ends_batches: bool = False,
        preloaded: Callable[[CachedRecord], bool] = lambda entry: False,
        notices: tuple[str, ...] = (),
    ) -> None:
        self.kind = kind
        self.client = client
        self.session = session
        self.cwd = cwd
        self.agent = agent
        self.forgets = forgets
        self.prompt = prompt
        self.call = call or ToolCall("", "")
        self.output = output
        self.takes_context = takes_context
        self.can_ask = can_ask
        self.ends_batches = ends_batches
        self.preloaded = preloaded
        self.loaded: Callable[[], LoadedInstructions] | None = None
        self.notices = notices
        self.status: int | None = None
        self.has_ended = True
        self.stop_id = ""
        self.can_send_back = True


class Answer:
    """What a hook says. The decision is DENY, ASK or "", never an approval. The notice is for the user."""

    def __init__(self, decision: str = "", reason: str = "", context: str = "", notice: str = "") -> None:
        self.decision = decision
        self.reason = reason
        self.context = context
        self.notice = notice


class Reply:
    """What the hook process prints, and how it exits."""

    def __init__(self, stdout: str = "", stderr: str = "", exit_code: int = 0) -> None:
        self.stdout = stdout
        self.stderr = stderr
        self.exit_code = exit_code


def pending_file(event: Event) -> str:
    """Where the state of a call is kept between its BEFORE and its AFTER."""
    return os.path.join(pending_folder(), digest(f"{event.client}\0{event.session}\0{event.call.id}"))


def ledger_file(event: Event) -> str:
    """Where it is kept what a session and its subagents have changed, run and read."""
    return os.path.join(state_folder(), "sessions", digest(f"ledger\0{event.client}\0{event.session}"))
