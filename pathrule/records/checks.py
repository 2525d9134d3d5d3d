"""Reads a rule's checks and examples. A bad one is reported, and spares the others."""

from __future__ import annotations

import re
import warnings
from typing import cast, get_args

from pathrule.actions.shell.commands import compile_words
from pathrule.base.errors import UserError
from pathrule.records.header.fields import Faults, as_boolean, as_list, as_text, as_words, is_blank
from pathrule.records.header.spelling import Vocabulary, normalise_key
from pathrule.records.header.values import Fields, HeaderError, Items, Text, Value
from pathrule.records.model import Check, CheckKind, Example, Operation
from pathrule.records.unquoted_paths import QUOTED, as_paths, bare_lines

KINDS: tuple[CheckKind, ...] = get_args(CheckKind)
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
CHECK_KEYS = Vocabulary((*KINDS, "committed_only", "unless_command"), {"unless_command": "unless"})
MAX_PATTERN_CHARACTERS = 10_000

_OPERATIONS = Vocabulary(
    OPERATIONS, {"create": "add new", "modify": "edit update change", "delete": "remove"}
)
_REMARKS = ("message", "reason", "description", "comment", "note", "name", "id")
_OUTCOMES = Vocabulary(("breaks", "keeps"), {"breaks": "bad fails", "keeps": "good passes"})
_EXAMPLE_KEYS = Vocabulary(
    ("command", "tool", "path", "operation", "text"), {"path": "file", "text": "content"}
)


def read_checks(value: Value | None, rule_id: str, faults: Faults) -> tuple[Check, ...]:
    checks: list[Check] = []
    outcome = f"this check of rule {rule_id} is off"
    for item in as_list(value):
        try:
            fields = _check_fields(item, faults)
        except HeaderError as error:
            faults.caught(error, outcome, unread=True)
            continue
        for kind in (kind for kind in KINDS if kind in fields):
            try:
                checks += (
                    [_protect(fields, faults)]
                    if kind == "protect"
                    else _patterned(kind, fields[kind], faults)
                )
            except HeaderError as error:
                faults.caught(error, outcome, unread=True)
    return tuple(checks)


def _check_fields(item: Value, faults: Faults) -> dict[str, Value]:
    remedy = f"Write `- KIND: VALUE`, where KIND is one of {', '.join(KINDS)}"
    if not isinstance(item, Fields):
        raise HeaderError(item.line, "a check has no kind", remedy)
    fields, others = faults.known(item, CHECK_KEYS)
    for key in others:
        if normalise_key(key) not in _REMARKS:
            raise HeaderError(key.line, f"a check cannot have `{key[:80]}`", f"Use {CHECK_KEYS}")
    if "protect" not in fields and (options := fields.keys() - KINDS):
        message = f"`{min(options)}` works only with `protect`"
        raise HeaderError(item.line, message, "Put it under `- protect:`, without a dash, or remove it")
    if not fields:
        raise HeaderError(item.line, "a check has no kind", remedy)
    return fields


def _protect(fields: dict[str, Value], faults: Faults) -> Check:
    operations: list[str] = []
    for word in as_words(fields["protect"], "protect"):
        if normalise_key(word) == "write":
            faults.note(word.line, "`write` is read as `create, modify, delete`", "Write those")
            operations += OPERATIONS[1:]
        elif operation := faults.word(word, _OPERATIONS):
            operations.append(operation)
        else:
            faults.note(word.line, f"`protect` cannot guard against `{word[:80]}`", f"Use {_OPERATIONS}")
    if not operations:
        raise HeaderError(fields["protect"].line, "`protect` names no operation", f"List {_OPERATIONS}")
    committed_only = fields.get("committed_only")
    return Check(
        "protect",
        operations=cast("tuple[Operation, ...]", tuple(dict.fromkeys(operations))),
        committed_only=committed_only is not None and as_boolean(committed_only, "committed_only"),
        unless_command=tuple(
            _pattern(item, "unless_command", faults) for item in as_list(fields.get("unless_command"))
        ),
    )


def _patterned(kind: CheckKind, value: Value, faults: Faults) -> list[Check]:
    """A list of patterns is a check for each."""
    items = as_list(value)
    if not items:
        raise HeaderError(value.line, f"`{kind}` is empty", "Give it a pattern, in single quotes")
    is_class = isinstance(value, Items) and re.fullmatch(r"""\[[^'"\s]+\]""", value.typed)
    if is_class and kind.endswith("_text"):
        raise HeaderError(
            value.line, f"`{value.typed}` may be a list or a pattern", "Put it in single quotes"
        )
    patterns = as_paths(value, kind, faults) if kind == "forbid_tool" else items
    return [Check(kind, _pattern(item, kind, faults)) for item in patterns]


def _typed(value: Text, key: str, faults: Faults) -> str:
    """In a regular expression, any mark may be meant, as may a `*` at the start of a command."""
    if key.endswith("_command") and value.loose and not value.startswith("*"):
        if len(lines := bare_lines(value)) > 1:
            remedy = "Start each command with `- `, or write the one on one line"
            faults.note(value.line, f"the lines of `{key}` are read as one command", remedy)
        return " ".join(lines)
    if value.loose and QUOTED.fullmatch(value):
        remedy = "Put it in single quotes, with these marks or without"
        faults.note(value.line, f"the marks around {value[:80]} are read as part of the pattern", remedy)
    return value.typed


def _pattern(value: Value, key: str, faults: Faults) -> str:
    pattern = _typed(value, key, faults) if isinstance(value, Text) else as_text(value, key)
    pattern = pattern.rstrip("\n") if key.endswith("_text") else pattern.strip()
    if not 0 < len(pattern) <= MAX_PATTERN_CHARACTERS:
        message = f"`{key}` is empty or over {MAX_PATTERN_CHARACTERS:,} characters long"
        raise HeaderError(value.line, message, "Correct it")
    try:
        if key.endswith("_text"):
            with warnings.catch_warnings(action="ignore"):
                re.compile(pattern)
        elif key.endswith("_command"):
            compile_words(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        message = f"`{key}` is not a valid regular expression ({error})"
        raise HeaderError(value.line, message, "Put a backslash before each literal ( [ . * + or ?") from None
    except UserError as error:
        raise HeaderError(value.line, f"`{key}` is not valid ({error})", "Correct it") from None
    return pattern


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
