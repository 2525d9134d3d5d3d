"""The values of `$name` and of the `${...}` forms."""

from __future__ import annotations

from pathrule.actions.shell.expansion import expand_pattern, expand_text
from pathrule.actions.shell.syntax import is_name, whole_number
from pathrule.base.request import is_set
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.state import Shell
    from pathrule.actions.shell.syntax import Parameter

_LONGEST_EDITED = 300
"""Trimming by a wildcard tries every cut, so longer values are given up on."""

_CASE_CHANGES = {"^": str.upper, ",": str.lower}


def parameter_values(shell: Shell, part: Parameter) -> list[str]:
    """One value, or one for each element of `$@` or `${array[@]}`."""
    index = expand_text(shell, part.index) if part.index is not None else ""
    spread = part.name if part.name in ("@", "*") else index if index in ("@", "*") else ""
    values = _stored(shell, part.name)
    if values is None:
        has_default = part.operator in ("-", ":-", "=", ":=")
        values = [] if has_default and _is_surely_unset(shell, part.name) else [UNKNOWN]
    if not spread:
        values = _element(shell, values, index or "0")
    if part.prefix:
        known = part.prefix == "#" and UNKNOWN not in "".join(values)
        return [str(len(values if spread else "".join(values))) if known else UNKNOWN]
    if part.operator:
        values = _operate(shell, part, values, spread=bool(spread))
    return values if spread == "@" or (spread and not part.quoted) else [" ".join(values)]


def _stored(shell: Shell, name: str) -> list[str] | None:
    arguments = shell.arguments
    if name in ("@", "*"):
        return arguments[1:]
    if name == "#":
        return None if UNKNOWN in arguments[1:] else [str(len(arguments) - 1)]
    if name.isdigit() and len(name) < 5:
        return arguments[int(name) :][:1] or (None if UNKNOWN in arguments[1:] else [])
    return shell.lookup(name)


def _is_surely_unset(shell: Shell, name: str) -> bool:
    """Whether a variable is unset: the hook's environment lacks it, and no unknown command has run."""
    return is_name(name) and not is_set(name) and shell.knows_disk


def _element(shell: Shell, values: list[str], index: str) -> list[str]:
    if is_name(index):
        index = "".join(shell.lookup(index) or [UNKNOWN])
    number = whole_number(index)
    if number is None or (number and UNKNOWN in values):
        return [UNKNOWN]
    return values[number:][:1]


def _operate(shell: Shell, part: Parameter, values: list[str], *, spread: bool) -> list[str]:
    operator = part.operator
    if operator[-1] in "-=+?":
        return _choose(shell, part, values)
    if operator == ":":
        bounds = expand_text(shell, part.argument)
        if part.name in ("@", "*"):
            values = shell.arguments
        return _slice(values, bounds) if spread else ["".join(_slice(list("".join(values)), bounds))]
    if operator[0] in _CASE_CHANGES and not part.argument:
        size = None if operator[1:] else 1
        return [(head := _CASE_CHANGES[operator[0]](value[:size])) + value[len(head) :] for value in values]
    pattern, replacement = expand_pattern(shell, part.argument), expand_text(shell, part.replacement)
    return [_edit(shell, value, operator, pattern, replacement) for value in values]


def _choose(shell: Shell, part: Parameter, values: list[str]) -> list[str]:
    text, kind = "".join(values), part.operator[-1]
    if text == UNKNOWN:
        expand_text(shell, part.argument)
        return [UNKNOWN]
    is_set = bool(text if part.operator[0] == ":" else values)
    if kind == "?" or is_set != (kind == "+"):
        return values
    chosen = expand_text(shell, part.argument)
    if kind == "=":
        shell.assign(part.name, chosen)
    return [chosen]


def _slice(items: list[str], bounds: str) -> list[str]:
    start, colon, length = bounds.partition(":")
    offset, size = whole_number(start or "0"), whole_number(length) if colon else len(items)
    if offset is None or size is None or UNKNOWN in items[1:] or items == [UNKNOWN]:
        return [UNKNOWN]
    return items[offset:][:size]


def _edit(shell: Shell, value: str, operator: str, pattern: str, replacement: str) -> str:
    from pathrule.actions.shell.wildcards import Wildcard

    wildcard = Wildcard(pattern)
    if (
        UNKNOWN in value
        or len(value) > _LONGEST_EDITED
        or not wildcard.understood
        or operator[0] not in "#%/"
    ):
        return UNKNOWN

    def matches(text: str) -> bool:
        shell.scan.spend(0, len(text) // 4 + 1)
        return wildcard.matches(text)

    sizes = range(len(value) + 1) if operator in ("#", "%") else range(len(value), -1, -1)
    if operator[-1] == "#":
        return next((replacement + value[size:] for size in sizes if matches(value[:size])), value)
    if operator[-1] == "%":
        cuts = (len(value) - size for size in sizes)
        return next((value[:cut] + replacement for cut in cuts if matches(value[cut:])), value)
    done = ""
    while value:
        size = next((size for size in range(len(value), 0, -1) if matches(value[:size])), 0)
        done, value = done + (replacement if size else value[0]), value[size or 1 :]
        if size and operator == "/":
            break
    return done + value
