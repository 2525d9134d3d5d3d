"""`echo` and `printf`."""

from __future__ import annotations

from pathrule.actions.escapes import unescape
from pathrule.actions.shell.state import MAX_CHARACTERS
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def echo(call: SimpleCommand) -> None:
    words, flags = list(call.args.operands), ""
    while words and words[0][1:] and words[0][0] == "-" and not words[0][1:].strip("neE"):
        flags += words.pop(0)
    text = " ".join(words) + ("" if "n" in flags else "\n")
    if flags.rfind("e") > flags.rfind("E"):
        text = UNKNOWN if "\\c" in text else unescape(text, echo=True)
    call.print(text)
    call.status = True


def printf(call: SimpleCommand) -> None:
    words, variable = call.args.operands, ""
    if words[:1] == ["-v"] and words[1:]:
        variable, words = words[1], words[2:]
    template, *values = words[words[:1] == ["--"] :] or [""]
    text = _fill(template, values)
    call.shell.scan.spend(template.count("%") / 20, len(text))
    if variable:
        call.shell.assign(variable, text)
    call.print("" if variable else text)
    call.status = True


def _fill(template: str, values: list[str]) -> str:
    """The template, repeated until it has used all the values."""
    first, *pieces = template.replace("%%", "\\045").split("%")
    if len(template) * len(values) > MAX_CHARACTERS:
        return UNKNOWN
    if not pieces:
        return unescape(first) + UNKNOWN * (UNKNOWN in first)
    output = []
    for start in range(0, len(values) or 1, len(pieces)):
        output.append(unescape(first))
        for position, piece in enumerate(pieces, start):
            rest = piece.lstrip("-+ #0123456789.")
            value = values[position] if position < len(values) else ""
            output += [_convert(piece[: len(piece) - len(rest)], rest[:1], value), unescape(rest[1:])]
    return "".join(output)


def _convert(layout: str, kind: str, value: str) -> str:
    if kind == "b":
        kind, value = "s", unescape(value, echo=True)
    if kind == "s" and not layout:
        return value
    if UNKNOWN in value or len(layout) > 4 or kind not in ("s", "d", "i"):
        return UNKNOWN
    try:
        return f"%{layout}{kind}" % (value if kind == "s" else int(value or "0", 0))
    except ValueError:
        return UNKNOWN
