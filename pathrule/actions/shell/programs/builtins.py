"""Builtins that change the shell's variables, options or flow."""

from __future__ import annotations

from pathrule.actions.shell.scanner import call_function
from pathrule.actions.shell.state import MAX_ITEMS, EarlyExit
from pathrule.actions.shell.syntax import is_name, whole_number
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def succeed(call: SimpleCommand) -> None:
    call.delegate(True)


def fail(call: SimpleCommand) -> None:
    call.delegate(False)


def function(call: SimpleCommand) -> None:
    call.delegate(call_function(call.shell, call.shell.functions[call.words[0]], call.args.operands))


def leave(call: SimpleCommand) -> None:
    number = whole_number("".join(call.args.operands))
    if call.name in ("break", "continue"):
        raise EarlyExit(call.name, levels=number or 1)
    raise EarlyExit(call.name, None if number is None else number == 0)


def declare(call: SimpleCommand) -> None:
    """Follow `export`, `local` and their kin. The scanner assigns the values if the status is True."""
    shell = call.shell
    plain = not call.args.has("-A -n -i -l -u")
    for word in call.args.operands:
        name, equals, value = word.partition("=")
        if call.name in ("local", "declare", "typeset") and not call.args.has("-g"):
            shell.shadowed.setdefault(name, shell.variables.get(name))
        if call.name == "export" or call.args.has("-x"):
            shell.exported.add(name)
        if equals or not plain:
            shell.assign(name, value if plain else UNKNOWN)
    if call.args.operands:
        call.delegate(plain or None)


def unset(call: SimpleCommand) -> None:
    for word in call.args.operands:
        name, bracket, _ = word.partition("[")
        if call.args.has("-f"):
            call.shell.functions.pop(name, None)
        else:
            call.shell.variables[name] = [UNKNOWN] if bracket else []
    call.delegate(True)


def assign_unknown(call: SimpleCommand) -> None:
    """Make unknown the variables that `let` or `getopts` may set."""
    from pathrule.actions.shell.substitutions import calculate

    calculate(call.shell, " ".join([*call.args.operands, "OPTARG OPTIND ="]))


def set_options(call: SimpleCommand) -> None:
    shell, words = call.shell, list(call.args.operands)
    while words and words[0].startswith(("-", "+")) and words[0] != "--":
        word = words.pop(0)
        names = {"noglob"} if "f" in word else set()
        if word.endswith("o") and words:
            names.add(words.pop(0))
        shell.options = shell.options | names if word[0] == "-" else shell.options - names
    if words:
        shell.arguments = shell.arguments[:1] + words[words[0] == "--" :]
    if call.args.operands:
        call.delegate(True)


def shopt(call: SimpleCommand) -> None:
    if call.args.has("-s"):
        call.shell.options.update(call.args.operands)
    elif call.args.has("-u"):
        call.shell.options.difference_update(call.args.operands)


def shift(call: SimpleCommand) -> None:
    count = whole_number("".join(call.args.operands) or "1")
    name, *arguments = call.shell.arguments
    known = count is not None and UNKNOWN not in arguments[-1:]
    call.shell.arguments = [name, *arguments[count:]] if known else [name, UNKNOWN]
    call.print()


def _next_line(call: SimpleCommand) -> str | None:
    end = (call.args.value("-d", "\n") or "\0")[0]
    descriptor = whole_number(call.args.value("-u", "0"))
    if descriptor is None or call.args.has("-n -N -s -O"):
        return None
    line = call.shell.stream(descriptor).line(end)
    call.shell.scan.spend(0.1, len(line or ""))
    call.shell.scan.lines_read += bool(line)
    call.status = None if line is None else line.endswith(end)
    return line.removesuffix(end) if line and (call.name == "read" or call.args.has("-t")) else line


def read(call: SimpleCommand) -> None:
    shell, line = call.shell, _next_line(call)
    names = list(filter(is_name, call.args.values("-a") or call.args.operands)) or ["REPLY"]
    separators = "".join(shell.lookup("IFS") or [])
    call.print()
    if line is None or UNKNOWN in line + separators or ("\\" in line and not call.args.has("-r")):
        for name in names:
            shell.assign(name, UNKNOWN)
    elif call.args.has("-a"):
        shell.assign(names[0], *_fields(line, separators, MAX_ITEMS))
    else:
        fields = _fields(line, separators, len(names)) + [""] * len(names)
        for name, field in zip(names, fields, strict=False):
            shell.assign(name, field)


def _fields(line: str, separators: str, most: int) -> list[str]:
    """Split a line as `read` does: the last field takes the rest."""
    blanks = "".join(set(separators) & set(" \t\n"))
    line = line.strip(blanks)
    fields: list[str] = []
    while len(fields) < most - 1 and (
        ends := [at for each in set(separators) if (at := line.find(each)) >= 0]
    ):
        fields.append(line[: min(ends)])
        line = line[min(ends) + 1 :].lstrip(blanks)
    return [*fields, line] if line else fields


def mapfile(call: SimpleCommand) -> None:
    lines: list[str] = []
    while len(lines) < MAX_ITEMS and (line := _next_line(call)) is not None:
        lines += [line] if line or call.status else []
        if not call.status:
            break
    else:
        lines.append(UNKNOWN)
    call.shell.assign((call.args.operands or ["MAPFILE"])[0], *lines)
    call.delegate(True)
