"""Keeps what the server returns compact, and within what a client passes to its model uncut."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from mcp import types
from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.cache.reader import storable

Json = dict[str, Any]

BUDGET = 20_000
"""Characters of records, events or text in one answer."""

_LONGEST_LIST = 50
_LONGEST_TEXT = 2_000
_USUAL = {"layer": "team", "status": "stable", "priority": "medium", "enforcement": "advisory"}


class Refusal(UserError):
    """An error that comes with data for the next try."""

    def __init__(self, message: str, data: Json) -> None:
        super().__init__(message)
        self.data = data


def compact(result: BaseModel, *left_out: str) -> Json:
    """A result's fields without empty and usual values, and with overlong lists and texts cut."""
    return _compact(result.model_dump(mode="json", exclude=set(left_out)))


def only(result: BaseModel, names: Iterable[str]) -> Json:
    fields = compact(result)
    return {name: fields[name] for name in names if name in fields}


def page(name: str, items: Iterable[Json], offset: int, *, more: bool = False, room: int = BUDGET) -> Json:
    """As many items as fit, but at least one; and where the next page starts, if there is one."""
    taken: list[Json] = []
    for item in items:
        room -= len(as_text(item))
        if taken and room < 0:
            more = True
            break
        taken.append(item)
    return {name: taken, **({"next_offset": offset + len(taken)} if more else {})}


def excerpt(name: str, text: str, offset: int, room: int) -> Json:
    """The text from `offset` on, as far as its JSON fits the room."""
    part = text[offset : offset + room]
    while (excess := len(as_text(part)) - 2 - room) > 0:
        part = part[: -max(excess // 6, 1)]  # An escape takes up to 6 characters.
    end = offset + len(part)
    return {name: part, **({"next_offset": end} if end < len(text) else {})}


def as_text(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def tool_result(answer: Json | str) -> types.CallToolResult:
    """An answer as a tool's result.

    Some clients show the model the structured content and some the text, so both say the same.
    """
    if isinstance(answer, str):
        return types.CallToolResult(content=[types.TextContent(text=storable(answer))])
    text = as_text(answer)
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=json.loads(text))


def tool_error(error: Exception) -> types.CallToolResult:
    text = error_text(error)
    if isinstance(error, Refusal):
        text += f"\n{as_text(error.data)}"
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


def error_text(error: Exception) -> str:
    return str(_cut(storable(str(error))))


def _compact(fields: Json) -> Json:
    kept = {}
    for key, value in fields.items():
        # No paths is not the same as the usual ones.
        if (value and value != _USUAL.get(key)) or key == "paths":
            kept[key] = _cut(value)
            if isinstance(value, list) and len(value) > _LONGEST_LIST:
                kept[f"{key}_left_out"] = len(value) - _LONGEST_LIST
    return kept


def _cut(value: Any) -> Any:
    if isinstance(value, dict):
        return _compact(value)
    if isinstance(value, list):
        return [_cut(item) for item in value[:_LONGEST_LIST]]
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return f"{value[:_LONGEST_TEXT]}…"
    return value
