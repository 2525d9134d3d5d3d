"""Reads a rule's examples. A bad one is reported, and spares the others."""

from __future__ import annotations

from typing import cast, get_args

from pathrule.actions.action import OPERATION_SYNONYMS
from pathrule.records.header.fields import Faults, as_boolean, as_list, as_text, is_blank
from pathrule.records.header.spelling import Vocabulary
from pathrule.records.header.values import Fields, HeaderError, Text, Value
from pathrule.records.model import Example, ExampleStep, Operation

_OPERATIONS = Vocabulary(get_args(Operation), OPERATION_SYNONYMS)
_OUTCOMES = Vocabulary(("breaks", "keeps"), {"breaks": "bad fails", "keeps": "good passes"})
_EXAMPLE_KEYS = Vocabulary(
    ("command", "tool", "path", "operation", "text"), {"path": "file", "text": "content"}
)
_SHORTHANDS = {"run": "command", "write": "path", "read": "path", "content": "text"}
_STEP_KEYS = Vocabulary(("command", "fails", "path", "operation", "text", "stop", *_SHORTHANDS))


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
    if isinstance(item, Fields) and (steps := item.find("steps")) is not None:
        if len(item) > 1 or not as_list(steps):
            raise HeaderError(item.line, "an example has an unknown shape", "Give `steps` alone, as a list")
        return Example(breaks, steps=tuple(_step(step, faults) for step in as_list(steps)))
    texts = {key: as_text(value, key) for key, value in fields.items() if key != "operation"}
    if others or sum(bool(texts.get(key)) for key in ("command", "tool", "path")) != 1:
        remedy = "Give one of `command`, `tool` and `path`; a path may have `operation` and `text`"
        raise HeaderError(item.line, "an example has an unknown shape", remedy)
    operation = faults.choice(fields.get("operation"), "operation", _OPERATIONS)
    return Example(breaks, operation=cast("Operation | None", operation), steps=(), **texts)


def _step(item: Value, faults: Faults) -> ExampleStep:
    """`run`, `write`, `read` and `content` are accepted beside the keys of an example."""
    if isinstance(item, Text):
        return ExampleStep(stop=True) if item == "stop" else ExampleStep(command=str(item))
    fields, others = faults.known(item, _STEP_KEYS) if isinstance(item, Fields) else ({}, [])
    flags = {key: as_boolean(fields.pop(key), key) for key in ("fails", "stop") if key in fields}
    operation = (
        "read" if "read" in fields else faults.choice(fields.pop("operation", None), "operation", _OPERATIONS)
    )
    texts = {_SHORTHANDS.get(key, key): as_text(value, key) for key, value in fields.items()}
    if others or sum(map(bool, (texts.get("command"), texts.get("path"), flags.get("stop")))) != 1:
        remedy = (
            "Give `stop`, a `command` (which may have `fails: true`), or a `path` with `text` or `operation`"
        )
        raise HeaderError(item.line, "a step has an unknown shape", remedy)
    return ExampleStep(
        texts.get("command", ""),
        flags.get("fails", False),
        texts.get("path", ""),
        cast("Operation | None", operation),
        texts.get("text", ""),
        flags.get("stop", False),
    )
