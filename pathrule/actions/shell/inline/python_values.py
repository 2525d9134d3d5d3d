"""The values that inline Python is followed with, and what can be worked out from them alone.

They are texts, whole numbers, lists, dicts, or the classes below. Any other is UNKNOWN.
"""

from __future__ import annotations

import _ast as ast
import posixpath

from pathrule.actions.action import unknown_text
from pathrule.actions.shell.state import MAX_CHARACTERS
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.streams import Stream

_TEXT_METHODS = (
    *("replace", "strip", "lstrip", "rstrip", "lower", "upper", "removeprefix", "removesuffix"),
    *("split", "splitlines", "startswith", "endswith", "index", "find", "count"),
)


class PythonPath:
    def __init__(self, *parts: object) -> None:
        self.word = posixpath.join(*map(as_text, parts)) if parts else "."

    def part(self, attribute: str) -> object:
        folder, name = posixpath.split(self.word.rstrip("/"))
        stem, suffix = posixpath.splitext(name)
        parts = {"parent": PythonPath(folder or "."), "name": name, "stem": stem, "suffix": suffix}
        return UNKNOWN if UNKNOWN in self.word else parts.get(attribute, UNKNOWN)


class PythonFile:
    def __init__(self, word: str, stream: Stream | None) -> None:
        self.word = word
        self.stream = stream


class LibraryName:
    """A module or a function of the library, by its dotted name."""

    def __init__(self, dotted: str) -> None:
        self.dotted = dotted


def mark_files_written(*values: object) -> None:
    """Give unknown text to the open files among values that are passed to code that is not followed."""
    for value in values:
        if isinstance(value, PythonFile) and value.stream:
            value.stream.write(unknown_text)


def as_text(value: object) -> str:
    if isinstance(value, PythonPath):
        return value.word
    return str(value) if isinstance(value, str | int) and len(str(value)) <= MAX_CHARACTERS else UNKNOWN


def is_known(value: object) -> bool:
    """Whether it is certain how the value tests."""
    if isinstance(value, list):
        return value != [UNKNOWN]
    return isinstance(value, int) or (isinstance(value, str) and UNKNOWN not in value)


def fill(template: str, mark: str, values: list[object]) -> str:
    """Format a text whose placeholders are all this plain mark."""
    first, *pieces = template.split(mark)
    if len(pieces) != len(values) or mark[0] in first + "".join(pieces):
        return UNKNOWN
    return as_text(
        first + "".join(as_text(value) + piece for value, piece in zip(values, pieces, strict=True))
    )


def constant(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return value if isinstance(value, str) or (isinstance(value, int) and value < 2**63) else UNKNOWN


def combine(left: object, operator: ast.operator, right: object) -> object:
    if isinstance(operator, ast.Div) and (isinstance(left, PythonPath) or isinstance(right, PythonPath)):
        return PythonPath(left, right)
    if isinstance(operator, ast.Add) and isinstance(left, str) and isinstance(right, str):
        return as_text(left + right)
    if isinstance(operator, ast.Add) and isinstance(left, int) and isinstance(right, int):
        return constant(left + right)
    if isinstance(operator, ast.Mod) and isinstance(left, str):
        return fill(left, "%s", right if isinstance(right, list) else [right])
    return UNKNOWN


def sliced(whole: object, start: object, end: object) -> object:
    if not (isinstance(start, int | None) and isinstance(end, int | None)):
        return UNKNOWN
    return whole[start:end] if isinstance(whole, str | list) and UNKNOWN not in whole else UNKNOWN


def compare(left: object, operator: ast.cmpop, right: object) -> object:
    if isinstance(right, list) and isinstance(operator, ast.In | ast.NotIn):
        are_texts = all(isinstance(each, str) and UNKNOWN not in each for each in (left, *right))
        return (left in right) == isinstance(operator, ast.In) if are_texts else UNKNOWN
    if not (isinstance(left, str) and isinstance(right, str)) or UNKNOWN in left + right:
        return UNKNOWN
    answers = {
        ast.Eq: left == right,
        ast.NotEq: left != right,
        ast.In: left in right,
        ast.NotIn: left not in right,
    }
    return answers.get(type(operator), UNKNOWN)


def text_method(text: str, name: str, values: list[object]) -> object:
    if name in ("encode", "decode"):
        return text
    if name == "format":
        return fill(text, "{}", values)
    if name == "join" and values and isinstance(values[0], list) and len(text) < 100:
        return as_text(text.join(map(as_text, values[0])))
    if UNKNOWN in text or (values and not is_known(values[0])) or name not in _TEXT_METHODS:
        return UNKNOWN
    try:
        if name == "replace" and text.count(as_text(values[0])) * len(as_text(values[1])) > MAX_CHARACTERS:
            return UNKNOWN
        return getattr(text, name)(*values)
    except (TypeError, ValueError, IndexError, OverflowError):
        return UNKNOWN


def after_method(owner: object, name: str, values: list[object]) -> object:
    """A list or a dict, after one of its methods may have changed it."""
    match owner, name, values:
        case list(items), "append", [item]:
            return [*items, item]
        case list(items), "insert", [int(at), item]:
            return [*items[:at], item, *items[at:]]
    return UNKNOWN
