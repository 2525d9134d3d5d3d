"""The output of programs that print names and numbers."""

from __future__ import annotations

import posixpath

from pathrule.runtime.actions import UNKNOWN
from pathrule.runtime.shell.limits import MAX_ITEMS
from pathrule.runtime.shell.syntax import whole_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.shell.call import Call


def _print_lines(call: Call, lines: list[str]) -> None:
    if UNKNOWN not in "".join(call.words):
        call.print("".join(f"{line}\n" for line in lines))


def basename(call: Call) -> None:
    words, suffix = call.args.operands, call.args.value("-s --suffix")
    if not call.args.options:
        words, suffix = words[:1], "".join(words[1:2])
    names = [posixpath.basename(word.rstrip("/")) or word[:1] for word in words]
    _print_lines(call, [name.removesuffix(suffix) or name for name in names])


def dirname(call: Call) -> None:
    _print_lines(call, [posixpath.dirname(word.rstrip("/") or word) or "." for word in call.args.operands])


def realpath(call: Call) -> None:
    call.apply_roles("look")
    if call.args.only("-f -e -m") and (call.name == "realpath" or call.args.options):
        paths = map(call.path, call.args.operands)
        _print_lines(call, [call.plan.real_path(path) if path else UNKNOWN for path in paths])


def seq(call: Call) -> None:
    numbers = [number for number in map(whole_number, call.args.operands) if number is not None]
    if call.args.options or not numbers or len(numbers) != len(call.args.operands):
        return
    first, step = numbers[0] if numbers[1:] else 1, numbers[1] if numbers[2:] else 1
    if step > 0:
        items = range(first, numbers[-1] + 1, step)
        _print_lines(call, [*map(str, items[:MAX_ITEMS]), *[UNKNOWN] * bool(items[MAX_ITEMS:])])
