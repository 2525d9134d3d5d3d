"""The hook process: a client's payload in, its answer out. Whatever goes wrong, the call goes through."""

from __future__ import annotations

import os
import sys
import time

from pathrule.base.places import WORKING_MARK, leave_mark
from pathrule.base.request import Request
from pathrule.base.stdlib import from_json
from pathrule.clients.events import PROMPT, START, Answer, Reply
from pathrule.clients.registry import client_module
from pathrule.delivery.session import SessionFile
from pathrule.hook.engine import respond

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pathrule.cache.reader import Cache
    from pathrule.clients.events import Event, Translator

MOST_INPUT_BYTES = 64 * 2**20
TIME_BUDGET = 12.0
"""Seconds for one call. Clients kill a hook after 30, and then even its notices are lost."""


def main(arguments: list[str]) -> None:
    """Answer the event on standard input. `arguments` are the client's name, then its translator's flags."""
    if not arguments or arguments[0].startswith("-") or sys.stdin.isatty():
        print("Clients run this, as `pathrule hook CLIENT`, with an event on standard input.")
        return
    reply = reply_to(sys.stdin.buffer.read(MOST_INPUT_BYTES + 1), arguments[0], arguments[1:])
    try:
        for stream, text in ((sys.stdout, reply.stdout), (sys.stderr, reply.stderr)):
            if text:
                stream.buffer.write(text.encode("utf-8", "replace"))
                stream.flush()
    finally:
        os._exit(reply.exit_code)  # Tearing the interpreter down would take a tenth of the call.


def reply_to(data: bytes, client: str, flags: list[str], request: Request | None = None) -> Reply:
    """Answer one payload, in the environment and folder of `request`: by default, this process's."""
    request = request or Request.of_this_process()
    request.deadline = time.monotonic() + TIME_BUDGET
    with request:
        return _reply(data, client, flags)


def _reply(data: bytes, client: str, flags: list[str]) -> Reply:
    translator: Translator | None = None
    payload: dict[str, Any] = {}
    event = None
    try:
        translator = client_module(client, "translator")
        payload = _parsed(data)
        event = translator.read_event(payload, flags)
        if event and event.kind in (START, PROMPT):
            leave_mark(WORKING_MARK % client)
        return (
            translator.write_reply(payload, respond(event, lambda root: _refresh(root, event)))
            if event
            else Reply()
        )
    except Exception as error:
        from pathrule.activity.faults import record_fault

        notice = f"pathrule: {record_fault(error, client, event.cwd if event else '')}"
        if translator is None:
            return Reply(stderr=notice)
        return translator.write_reply(payload, Answer(notice=notice if _is_news(error, event) else ""))


def _parsed(data: bytes) -> dict[str, Any]:
    if len(data) > MOST_INPUT_BYTES:
        raise ValueError(f"the client sent over {MOST_INPUT_BYTES // 2**20} MB")
    text = data.decode("utf-8", "replace").removeprefix("\ufeff")
    if not text.strip():
        # The registered line starts a second launcher if the first dies, but the first has read the payload.
        raise ValueError("no event arrived; the hook was killed, or its command line is out of date")
    payload = from_json(text)
    return payload if isinstance(payload, dict) else {}


def _is_news(error: Exception, event: Event | None) -> bool:
    if event is None:
        return True
    with SessionFile(event) as file:
        news = file.session.is_news(f"fault {type(error).__name__}")
        file.save()
    return news


def _refresh(root: str, event: Event) -> Cache:
    from pathrule.index.background import cache_for_hook

    return cache_for_hook(root, event)
