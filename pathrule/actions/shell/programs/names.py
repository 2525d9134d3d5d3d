"""The output of programs that print names and numbers."""

from __future__ import annotations

import posixpath
import time

from pathrule.actions.shell.state import MAX_ITEMS
from pathrule.actions.shell.syntax import whole_number
from pathrule.actions.shell.wrappers import find_on_path
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_CLOCK_FIELDS = "YymdHMSFTs"


def _print_lines(call: SimpleCommand, lines: list[str]) -> None:
    if UNKNOWN not in "".join(call.words):
        call.print("".join(f"{line}\n" for line in lines))


def basename(call: SimpleCommand) -> None:
    words, suffix = call.args.operands, call.args.value("-s --suffix")
    if not call.args.options:
        words, suffix = words[:1], "".join(words[1:2])
    names = [posixpath.basename(word.rstrip("/")) or word[:1] for word in words]
    _print_lines(call, [name.removesuffix(suffix) or name for name in names])


def dirname(call: SimpleCommand) -> None:
    _print_lines(call, [posixpath.dirname(word.rstrip("/") or word) or "." for word in call.args.operands])


def realpath(call: SimpleCommand) -> None:
    call.apply_roles("look")
    if call.args.only("-f -e -m") and (call.name == "realpath" or call.args.options):
        paths = map(call.path, call.args.operands)
        _print_lines(call, [call.plan.real_path(path) if path else UNKNOWN for path in paths])


def seq(call: SimpleCommand) -> None:
    numbers = [number for number in map(whole_number, call.args.operands) if number is not None]
    if call.args.options or not numbers or len(numbers) != len(call.args.operands):
        return
    first, step = numbers[0] if numbers[1:] else 1, numbers[1] if numbers[2:] else 1
    if step > 0:
        items = range(first, numbers[-1] + 1, step)
        _print_lines(call, [*map(str, items[:MAX_ITEMS]), *[UNKNOWN] * bool(items[MAX_ITEMS:])])


def date(call: SimpleCommand) -> None:
    """Print the time. It will differ a little, but a name that is made from it lands in the same scopes."""
    word = "".join(call.args.operands)
    is_numeric = all(piece and piece[0] in _CLOCK_FIELDS for piece in word.split("%")[1:])
    if word.startswith("+") and is_numeric and word.isascii() and word.isprintable() and call.args.only("-u"):
        now = time.gmtime() if call.args.has("-u") else time.localtime()
        _print_lines(call, [time.strftime(word[1:].replace("%s", str(int(time.time()))), now)])


def which(call: SimpleCommand) -> None:
    """Succeed for a program on the hook's PATH. Otherwise there is no telling: the shell may know others."""
    names = call.args.operands
    is_plain = len(names) == 1 and names[0].replace("-", "_").isidentifier()
    if is_plain and "PATH" not in call.shell.variables and (found := find_on_path(names[0])):
        call.status = True
        if call.name == "which" or call.args.has("-v -p -P"):
            call.print(found + "\n")
