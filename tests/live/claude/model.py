"""A scripted Messages API. It plays the tool calls it is given, and keeps every request."""

import json
import threading
import uuid
from collections import defaultdict, deque

from tests.live.sandbox import server_sent

MAIN = "main"
_NO_TOOLS = "side"
_USAGE = {"input_tokens": 10, "output_tokens": 10}


def call(tool, **arguments):
    return {"name": tool, "input": arguments}


class Model:
    """A step is one turn: a call, a list of calls made in one message, or text. After the last comes "done".

    `subagents` maps a word that is only in one Agent call's prompt to that agent's steps.
    """

    def __init__(self, steps, subagents):
        self._subagents = subagents
        self._scripts = {name: deque(script) for name, script in {MAIN: steps, **subagents}.items()}
        self._lock = threading.Lock()
        self.requests = defaultdict(list)

    def __call__(self, path, body):
        if path == "/v1/messages/count_tokens":
            return {"input_tokens": _USAGE["input_tokens"]}
        if path != "/v1/messages":
            return None
        opening = json.dumps(body["messages"][0])
        agent = next(
            (word for word in self._subagents if word in opening), MAIN if body.get("tools") else _NO_TOOLS
        )
        with self._lock:
            self.requests[agent].append(json.dumps(body, ensure_ascii=False))
            step = script.popleft() if (script := self._scripts.get(agent)) else "done"
        return server_sent(list(_events(body["model"], step)))

    def counts(self, text, agent=MAIN):
        """How often the text stands in each of an agent's requests. Request N is answered with step N."""
        return [request.count(text) for request in self.requests[agent]]

    def first_seen(self, text, agent=MAIN):
        return next((index for index, count in enumerate(self.counts(text, agent)) if count), None)


def _events(model, step):
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": _USAGE}}
    for index, (block, delta) in enumerate(map(_block, step if isinstance(step, list) else [step])):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "end_turn" if isinstance(step, str) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": _USAGE}
    yield {"type": "message_stop"}


def _block(part):
    """A content block's opening, and its only delta."""
    if isinstance(part, str):
        return {"type": "text", "text": ""}, {"type": "text_delta", "text": part}
    return (
        {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": part["name"], "input": {}},
        {"type": "input_json_delta", "partial_json": json.dumps(part["input"])},
    )
