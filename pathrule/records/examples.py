"""Reads a rule's examples. A bad one is reported, and spares the others."""

from __future__ import annotations

from typing import cast, get_args

from pathrule.records.header.fields import Faults, as_list, as_text, is_blank
from pathrule.records.header.spelling import Vocabulary
from pathrule.records.header.values import Fields, HeaderError, Text, Value
from pathrule.records.model import Example, Operation

_OPERATIONS = Vocabulary(
    get_args(Operation), {"create": "add new", "modify": "edit update change", "delete": "remove"}
)


_OUTCOMES = Vocabulary(("breaks", "keeps"), {"breaks": "bad fails", "keeps": "good passes"})


_EXAMPLE_KEYS = Vocabulary(
    ("command", "tool", "path", "operation", "text"), {"path": "file", "text": "content"}
)


def read_examples(value: Value | None, faults: Faults) -> tuple[Example, ...]:
    """Those that break the rule come first. Raises HeaderError if none can be read."""
    if value is None or is_blank(value):
        return ()
    groups, others = faults.known(value, _OUTCOMES) if isinstance(value, Fields) else ({}, [])
    if others or (value and not groups):
        raise HeaderError(
            value.line, "`examples` has an unknown shape", "List them under `breaks` and `keeps`"
        )
    examples = []
    for outcome in _OUTCOMES.words:
        for item in as_list(groups.get(outcome)):
            try:
                examples.append(_example(item, outcome == "breaks", faults))
            except HeaderError as error:
                faults.caught(error, "this example is left out", unread=True)
    return tuple(examples)


def _example(item: Value, breaks: bool, faults: Faults) -> Example:
    if isinstance(item, Text):
        return Example(breaks, command=str(item))
    fields, others = faults.known(item, _EXAMPLE_KEYS) if isinstance(item, Fields) else ({}, [])
    texts = {key: as_text(value, key) for key, value in fields.items() if key != "operation"}
    if others or sum(bool(texts.get(key)) for key in ("command", "tool", "path")) != 1:
        remedy = "Give one of `command`, `tool` and `path`; a path may have `operation` and `text`"
        raise HeaderError(item.line, "an example has an unknown shape", remedy)
    operation = faults.choice(fields.get("operation"), "operation", _OPERATIONS)
    return Example(breaks, operation=cast("Operation | None", operation), **texts)
