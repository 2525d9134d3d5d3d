"""A scripted model in OpenAI's two formats and Gemini's. It plays the given calls and keeps the requests."""

import json
import threading
from collections import deque
from dataclasses import dataclass

from tests.live.sandbox import server_sent


@dataclass(frozen=True)
class Call:
    """`given` is the arguments, or the text of a free-form tool."""

    tool: str
    given: dict | str
    namespace: str = ""


class Model:
    """Each request that offers tools gets the next call. None, and whatever else, is answered "done"."""

    def __init__(self, steps):
        self._steps = deque(steps)
        self._lock = threading.Lock()
        self.requests = []

    def __call__(self, path, body):
        if path.endswith(":countTokens"):
            return {"totalTokens": 1}
        events = next((events for ending, events in _FORMATS.items() if path.endswith(ending)), None)
        if not events:
            return None
        with self._lock:
            step = self._steps.popleft() if body.get("tools") and self._steps else None
            self.requests += [json.dumps(body, ensure_ascii=False)] if body.get("tools") else []
            return events(step, f"call_{len(self.requests)}")

    def counts(self, text):
        """How often the text stands in each request. Request N is answered with step N."""
        return [request.count(text) for request in self.requests]

    def first_seen(self, text):
        return next((index for index, count in enumerate(self.counts(text)) if count), None)


def _responses(step, name):
    if not step:
        content = [{"type": "output_text", "text": "done", "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step.given, str):
        item = {"type": "custom_tool_call", "call_id": name, "name": step.tool, "input": step.given}
    else:
        item = {
            "type": "function_call",
            "call_id": name,
            "name": step.tool,
            "arguments": json.dumps(step.given),
        }
        item |= {"namespace": step.namespace} if step.namespace else {}
    item |= {"id": f"item_{name}", "status": "completed"}
    response = {"id": f"response_{name}", "object": "response", "created_at": 1, "model": "scripted"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    ended = {**response, "status": "completed", "output": [item], "usage": usage}
    return server_sent(
        [
            {"type": "response.created", "response": {**response, "status": "in_progress", "output": []}},
            {"type": "response.output_item.added", "output_index": 0, "item": item},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": ended},
        ]
    )


def _chat(step, name):
    delta = {"role": "assistant", "content": "done"}
    if step:
        function = {"name": step.tool, "arguments": json.dumps(step.given)}
        call = {"index": 0, "id": name, "type": "function", "function": function}
        delta |= {"content": None, "tool_calls": [call]}
    chunk = {"id": name, "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    chunks = [
        {**chunk, "choices": [{"index": 0, "delta": delta}]},
        {**chunk, "choices": [end], "usage": usage},
    ]
    return server_sent(chunks) + "data: [DONE]\n\n"


def _gemini(step, name):
    part = {"functionCall": {"name": step.tool, "args": step.given}} if step else {"text": "done"}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return server_sent([{"candidates": [candidate], "usageMetadata": usage}])


_FORMATS = {"/responses": _responses, "/chat/completions": _chat, ":streamGenerateContent": _gemini}
