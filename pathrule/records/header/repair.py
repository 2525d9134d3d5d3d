"""Turns a header as people type it into strict YAML, by quoting the values that need it.

Every line keeps its number.
"""

from __future__ import annotations

import re
from collections.abc import Container
from itertools import pairwise

from pathrule.records.header.spelling import normalise_key
from pathrule.records.header.strict_yaml import load
from pathrule.records.header.values import LOOSE, MAX_DEPTH, HeaderError, NotYaml, unescape_quotes

KEY = r"""(?:[^\W\d][\w .-]{0,80}|"[^"]{1,80}"|'[^']{1,80}')"""
QUOTED = r"""(?:"(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)')"""

_LINE = re.compile(rf"(?P<lead> *(?:- +)*)(?:(?P<key>{KEY}):(?:\s+|$))?(?P<value>.*)")
_NO_SPACE_AFTER_KEY = re.compile(r"^([\w-]+):(?=\S)")
_BEFORE_THE_VALUE = re.compile(r"^[ \t\xa0]*+(?>(?:-[ \xa0]++)*)(?:[\w-]++:[ \xa0]*+)?")
_NO_VALUE = re.compile(r"#|-?$")
_BLOCK_SCALAR = re.compile(r"[|>][+\d-]{0,2}(\s+#.*)?")
_PAIR = re.compile(rf"({KEY}):\s+(.*)")
_PIECE = re.compile(rf"(?:(?<=[\s,\[{{])|^){QUOTED}|\s#(?:\s.*|$)|\\.|.")


def repair(lines: list[str], keys: Container[str]) -> list[str]:
    """Return the lines with their values quoted where YAML needs it.

    `keys` are normalised. A line that starts with one is never taken for more of the text above.
    """
    lines = [_NO_SPACE_AFTER_KEY.sub(r"\1: ", _with_plain_spaces(line)) for line in lines]
    repaired: list[str] = []
    while len(repaired) < len(lines):
        at = len(repaired)
        parts = _LINE.fullmatch(lines[at])
        if not parts or not (parts["key"] or parts["lead"]) or _NO_VALUE.match(parts["value"]):
            repaired.append(lines[at])
            continue
        # A value goes on while lines are indented past its key or its dash, or as far as its own line.
        indent = len(parts["lead"]) if parts["key"] else len(parts["lead"].rstrip() or parts["lead"]) - 1
        end = _end_of_value(lines, at, indent)
        repaired += _mended(lines[at:end], parts.start("value"), keys)
    return repaired


def split_outside_brackets(text: str) -> list[str]:
    """Split at the commas that are in no quotes, braces or brackets. One that never closes holds none."""
    pieces = _PIECE.findall(text)
    commas: list[int] = []
    commas_before_open: list[int] = []
    for position, piece in enumerate(pieces):
        if piece == ",":
            commas.append(position)
        elif _nesting(piece) > 0:
            commas_before_open.append(len(commas))
        elif _nesting(piece) < 0 and commas_before_open:
            del commas[commas_before_open.pop() :]
    items = ("".join(pieces[start + 1 : end]).strip() for start, end in pairwise([-1, *commas, len(pieces)]))
    return [item for item in items if item]


def split_comment(line: str) -> tuple[str, str]:
    """A line's content, and its ` # comment`."""
    pieces = _PIECE.findall(line) if "#" in line else []
    if pieces and pieces[-1][1:2] == "#" and pieces[-1][0].isspace():
        content = line[: -len(pieces[-1])].rstrip()
        return content, line[len(content) :]
    return line.rstrip(), ""


def _with_plain_spaces(line: str) -> str:
    """Replace the tabs and no-break spaces before a line's value, which editors and pasting bring."""
    return _BEFORE_THE_VALUE.sub(lambda found: found[0].replace("\xa0", " ").expandtabs(4), line)


def _end_of_value(lines: list[str], start: int, indent: int) -> int:
    end = start + 1
    for at in range(start + 1, len(lines)):
        content = lines[at].lstrip()
        if content and not content.startswith("#"):
            if len(lines[at]) - len(content) <= indent and content[0] not in "]}":
                break
            end = at + 1
    return end


def _mended(lines: list[str], column: int, keys: Container[str]) -> list[str]:
    """Return the lines of one value, which starts at `column` of the first, as valid YAML if possible."""
    first, *rest = lines[0][column:].rstrip(), *lines[1:]
    if _BLOCK_SCALAR.fullmatch(first) or _is_yaml([f"key: {first}", *(f" {line}" for line in rest)]):
        return lines
    pieces = [piece for line in (first, *rest) if (piece := split_comment(f" {line}")[0].strip())]
    value = " ".join(pieces)
    if _swallows_a_key(pieces, keys) or not _is_complete(value):
        return lines
    strict = _strict(value, 0)
    if strict == _quote(value):
        strict = _quote("\n".join(pieces))
    return [lines[0][:column] + strict, *[""] * len(rest)]


def _swallows_a_key(lines: list[str], keys: Container[str]) -> bool:
    """Whether a later line starts with a key, other than within the value's own brackets."""
    depth = 0
    for above, line in pairwise(lines):
        if lines[0][0] in "[{":
            depth += sum(map(_nesting, _PIECE.findall(above)))
        if depth <= 0 and normalise_key(line.partition(":")[0]) in keys:
            return True
    return False


def _nesting(piece: str) -> int:
    return (piece in ("[", "{")) - (piece in ("]", "}"))


def _is_complete(value: str) -> bool:
    """Whether the value's opening quote or bracket, if it has one, is closed."""
    closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(value[:1], "")
    return closer in value[1:]


def _is_yaml(lines: list[str]) -> bool:
    try:
        load(lines)
    except NotYaml:
        return False
    except HeaderError:
        return True  # Past a limit, which reading it again will report with the right line.
    return True


def _strict(value: str, depth: int) -> str:
    """One line's value as valid YAML."""
    if re.fullmatch(QUOTED, value):
        return value if _is_yaml([value]) else "'" + unescape_quotes(value[1:-1]).replace("'", "''") + "'"
    if depth < MAX_DEPTH and _is_enclosed(value):
        items = split_outside_brackets(value[1:-1])
        pairs = [pair for item in items if (pair := _PAIR.fullmatch(item))]
        if value[0] == "[":
            return f"[{', '.join(_strict(item, depth + 1) for item in items)}]"
        if value[0] == "{" and len(pairs) == len(items):
            return "{" + ", ".join(f"{pair[1]}: {_strict(pair[2], depth + 1)}" for pair in pairs) + "}"
    if not depth and all(re.fullmatch(QUOTED, item) for item in split_outside_brackets(value)):
        return _strict(f"[{value}]", 1)
    return value if depth and re.fullmatch(r"[\w.-]*\w", value) else _quote(value)


def _is_enclosed(value: str) -> bool:
    """Whether the first bracket closes at the very end: `[a, b]`, but not `[a]/[b]`."""
    depth = 0
    pieces = _PIECE.findall(value)
    for position, piece in enumerate(pieces, 1):
        depth += _nesting(piece)
        if depth <= 0:
            return position == len(pieces) > 1
    return False


def _quote(text: str) -> str:
    import json

    return f"{LOOSE} {json.dumps(text, ensure_ascii=False)}"
