"""What a record's form asks for. The part for a check follows from the fields of its kind."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pathrule.checks.check import Field
from pathrule.checks.fields import Choices, Flag
from pathrule.checks.kinds import all_kinds
from pathrule.records.model import Enforcement, Layer, Operation, Priority, Status

Shape = Literal["line", "text", "lines", "one", "several", "flag"]
"""A line; any text; one item a line; one of some words; several of them, one a line; yes or no."""
Group = Literal["checks", "examples"]


@dataclass(frozen=True)
class Control:
    """One thing to fill in."""

    key: str
    label: str
    shape: Shape = "line"
    help: str = ""
    words: tuple[str, ...] = ()


def _keyed(*controls: Control) -> dict[str, Control]:
    return {control.key: control for control in controls}


RECORD_CONTROLS = _keyed(
    Control("title", "Title"),
    Control("body", "Text", "text", "In Markdown. An agent reads this, so say what to do and why."),
    Control("description", "Description", help="What it is for, and when to use it."),
    Control("paths", "Applies to", "lines", "Files, folders or patterns, one a line. A dot is everything."),
    Control("exclude", "Except", "lines", "What to leave out of those."),
    Control(
        "enforcement",
        "Enforcement",
        "one",
        "`advisory` warns the agent, `ask` leaves the call to you, and `strict` denies it.",
        get_args(Enforcement),
    ),
    Control("layer", "Whose", "one", "Only the team's are in git.", get_args(Layer)),
    Control("status", "Status", "one", "Only `stable` is in force.", get_args(Status)),
    Control("priority", "Priority", "one", "Higher ones come first.", get_args(Priority)),
    Control("tags", "Tags", help="With commas between."),
    Control("stale_after", "Stale after", help="A date, such as 2030-01-31."),
    Control("id", "Id", help="By default, from the title."),
)

PLAIN_WRITE = "write"
"""Stands for the operation of an example that names none."""
_OUTCOME = Control("outcome", "Outcome", "one", words=("breaks", "keeps"))
_EXAMPLES = {
    "command": (_OUTCOME, Control("command", "Command", "text")),
    "path": (
        _OUTCOME,
        Control("path", "File"),
        Control("operation", "Operation", "one", words=(PLAIN_WRITE, *get_args(Operation))),
        Control("text", "Content", "text"),
    ),
    "tool": (_OUTCOME, Control("tool", "Tool")),
    "steps": (
        _OUTCOME,
        Control("steps", "Steps", "text", "A YAML list, such as `[{write: a.py}, {run: pytest}, stop]`."),
    ),
}


_NOTATIONS = {
    "regex": r" A regular expression: write `\.` for a dot and `\(` for a bracket.",
    "names": " `*` stands for any characters.",
}


def _of_field(field: Field[Any]) -> Control:
    # A field's help quotes its samples for a shell. Typed into a form, the quotes would be part of the value.
    help = re.sub(r"(?<!\w)'([^']+)'", r"`\1`", field.help[:1].upper() + field.help[1:])
    help += _NOTATIONS.get(field.notation, "")
    if isinstance(field, Choices):
        return Control(field.key, field.key, "several", help, field.words)
    if field.is_list:
        return Control(field.key, field.key, "lines", f"{help} One a line.")
    if isinstance(field, Flag):
        return Control(field.key, field.key, "flag", help)
    return Control(field.key, field.key, "text" if field.notation == "code" else "line", help)


ITEM_CONTROLS: dict[Group, dict[str, tuple[Control, ...]]] = {
    "checks": {kind.kind: tuple(map(_of_field, kind.fields)) for kind in all_kinds()},
    "examples": _EXAMPLES,
}
"""For each kind of check and of example, its controls. One of them has the kind's name as its key."""
