"""The output of programs that filter text. It is UNKNOWN for any flag not handled here."""

from __future__ import annotations

from pathrule.actions.action import Joined
from pathrule.actions.escapes import unescape
from pathrule.actions.shell.syntax import whole_number
from pathrule.actions.shell.wildcards import spell_out_classes
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Text
    from pathrule.actions.shell.simple_command import SimpleCommand


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def text_of(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def sole_input(call: SimpleCommand, inputs: list[Text], flags: str) -> str | None:
    """The text of the only input, if all of it is known and no other flags are given."""
    if len(inputs) != 1 or not call.args.only(flags) or UNKNOWN in "".join(call.words):
        return None
    return None if UNKNOWN in (text := inputs[0]()) else text


def cat(call: SimpleCommand, inputs: list[Text]) -> str:
    return Joined(inputs)() if call.args.only("-u") else UNKNOWN


def head_or_tail(call: SimpleCommand, inputs: list[Text]) -> str:
    digits = "".join(flag[1:] for flag, _ in call.args.options if flag[1:].isdigit())
    amount = call.args.value("-n --lines", digits or "10")
    text = sole_input(call, inputs, "-n --lines -q -0 -1 -2 -3 -4 -5 -6 -7 -8 -9")
    if text is None or (count := whole_number(amount)) is None:
        return UNKNOWN
    *whole, rest = text.split("\n")
    lines = [f"{line}\n" for line in whole] + [rest] * bool(rest)
    if call.name == "head":
        return "".join(lines[:count])
    return "".join(lines[max(count - 1, 0) if amount[0] == "+" else max(len(lines) - abs(count), 0) :])


def tac(call: SimpleCommand, inputs: list[Text]) -> str:
    text = sole_input(call, inputs, "")
    return text_of(lines_of(text)[::-1]) if text and text.endswith("\n") else UNKNOWN


def sort(call: SimpleCommand, inputs: list[Text]) -> str:
    """Sort the lines. The real order depends on the locale, but the lines are the same in all."""
    if (text := sole_input(call, inputs, "-u -r")) is None:
        return UNKNOWN
    lines = lines_of(text)
    return text_of(sorted(set(lines) if call.args.has("-u") else lines, reverse=call.args.has("-r")))


def uniq(call: SimpleCommand, inputs: list[Text]) -> str:
    if (text := sole_input(call, inputs, "")) is None or call.args.operands[1:]:
        return UNKNOWN
    lines = lines_of(text)
    return text_of([line for at, line in enumerate(lines) if not at or line != lines[at - 1]])


def cut(call: SimpleCommand, inputs: list[Text]) -> str:
    text, separator = sole_input(call, inputs, "-d -f"), call.args.value("-d", "\t")
    start, dash, end = call.args.value("-f").partition("-")
    if text is None or end or len(separator) != 1 or not (first := whole_number(start)):
        return UNKNOWN
    wanted = slice(first - 1, None if dash else first)
    rows = [line.split(separator) for line in lines_of(text)]
    return text_of([separator.join(row[wanted] if row[1:] else row) for row in rows])


def tr(call: SimpleCommand, inputs: list[Text]) -> str:
    sets = [_characters(word) for word in call.args.operands]
    if (text := sole_input(call, inputs, "-d")) is None or "[" in "".join(sets) or not all(sets):
        return UNKNOWN
    if call.args.has("-d") and len(sets) == 1:
        return text.translate(dict.fromkeys(map(ord, sets[0])))
    if len(sets) != 2:
        return UNKNOWN
    return text.translate(str.maketrans(sets[0], sets[1].ljust(len(sets[0]), sets[1][-1])[: len(sets[0])]))


def _characters(word: str) -> str:
    text, characters = unescape(spell_out_classes(word)), ""
    if not text.isascii() or len(text) > 256:
        return ""
    while text:
        size = 3 if text[2:] and text[1] == "-" else 1
        characters += "".join(map(chr, range(ord(text[0]), ord(text[size - 1]) + 1)))
        text = text[size:]
    return characters


def base64(call: SimpleCommand, inputs: list[Text]) -> str:
    import binascii

    if not call.args.options or (text := sole_input(call, inputs, "-d -D --decode")) is None:
        return UNKNOWN
    try:
        return binascii.a2b_base64(text).decode()
    except ValueError:
        return UNKNOWN
