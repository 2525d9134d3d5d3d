"""Programs that build commands from their input."""

from __future__ import annotations

from pathrule.actions.escapes import unescape
from pathrule.actions.shell.state import MAX_ENTRIES, MAX_ITEMS
from pathrule.actions.shell.streams import Pipe
from pathrule.actions.shell.syntax import whole_number
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_LONGEST_QUOTED = 20_000
_QUOTES = frozenset("'\"\\")


def xargs(call: SimpleCommand) -> None:
    args = call.args
    words = args.operands or ["echo"]
    mark = args.value("-I -J -i --replace") or ("{}" if args.has("-i --replace") else "")
    text = call.read(args.value("-a --arg-file", "-"))()
    call.shell.scan.spend(0, min(len(text), 100_000))
    if end := "\0" if args.has("-0 --null") else unescape(args.value("-d --delimiter")):
        groups = [[item] for item in text.split(end) if item]
    else:
        groups = [items for line in text.split("\n", MAX_ENTRIES) if (items := _items(line))]
    items = _at_most(MAX_ENTRIES, [item for group in groups for item in group])
    if mark:
        names = _at_most(MAX_ITEMS, [" ".join(group) for group in groups])
        commands = [[word.replace(mark, name) for word in words] for name in names]
    elif (size := whole_number(args.value("-n --max-args"))) and size > 0:
        items = _at_most(MAX_ITEMS, items)
        commands = [words + items[start : start + size] for start in range(0, len(items), size)]
    elif args.has("-L -l"):
        commands = [words + group for group in groups[:MAX_ITEMS] + [[UNKNOWN]] * (len(groups) > MAX_ITEMS)]
    else:
        commands = [words + items] if items or not args.has("-r --no-run-if-empty") else []
    call.print()
    for command in commands:
        child = call.child()
        child.streams[0] = Pipe()
        call.run(command, child)
    call.status = None


def _at_most(count: int, items: list[str]) -> list[str]:
    return items[:count] + [UNKNOWN] * (len(items) > count)


def _items(line: str) -> list[str]:
    if _QUOTES.isdisjoint(line):
        return line.split()
    import shlex

    try:
        return shlex.split(line) if len(line) < _LONGEST_QUOTED else [UNKNOWN]
    except ValueError:
        return [UNKNOWN]


def parallel(call: SimpleCommand) -> None:
    from pathrule.actions.shell.programs.shells import run_text

    words = call.args.operands
    split = words.index(":::") if ":::" in words else len(words)
    items = words[split + 1 :] or call.stdin()().replace("\0", "\n").splitlines()
    template, mark = " ".join(words[:split]), call.args.value("-I", "{}")
    if ":::" in items or "{" in template.replace(mark, ""):
        call.lose_track()
        return
    for item in _at_most(MAX_ITEMS, items):
        quoted = "'" + item.replace("'", "'\\''") + "'" if template else item
        run_text(call, template.replace(mark, quoted) if mark in template else f"{template} {quoted}")
    call.status = None
