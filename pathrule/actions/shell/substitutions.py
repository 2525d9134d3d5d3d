"""The values of `$(command)`, `<(command)`, `>(command)` and `$((arithmetic))`."""

from __future__ import annotations

from pathrule.actions.shell.expansion import expand_text
from pathrule.actions.shell.scanner import in_subshell
from pathrule.actions.shell.state import MAX_CHARACTERS
from pathrule.actions.shell.streams import Pipe, Stream, expand_targets, redirect_streams
from pathrule.actions.shell.syntax import Arithmetic, Part, Simple, Substitution, is_name
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.state import Shell

_FIRST_PIPE = 63


def substitute(shell: Shell, part: Part) -> str:
    if isinstance(part, Arithmetic):
        return calculate(shell, expand_text(shell, part.expression))
    assert isinstance(part, Substitution)
    child, pipe = shell.fork(), Pipe()
    if part.sign == ">":
        child.streams[0] = Stream()
    else:
        child.streams[1] = pipe
    body = part.body
    if isinstance(body, Simple) and not body.words and [each.operator for each in body.redirects] == ["<"]:
        redirect_streams(child, expand_targets(child, body.redirects))
        pipe.write(child.stream(0).take())
    else:
        in_subshell(child, body)
    if part.sign == "$":
        output = pipe.take()()
        shell.scan.spend(0, min(len(output), MAX_CHARACTERS))
        return output.rstrip("\n").replace("\0", "") if len(output) <= MAX_CHARACTERS else UNKNOWN
    name = f"/dev/fd/{_FIRST_PIPE + len(shell.scan.pipes)}"
    shell.scan.pipes[name] = pipe
    return name


def calculate(shell: Shell, expression: str) -> str:
    """Make unknown each variable that an arithmetic expression may assign, and return UNKNOWN."""
    for comparison in ("==", "!=", "<=", ">="):
        expression = expression.replace(comparison, " ")
    if "=" in expression or "++" in expression or "--" in expression:
        words = "".join(letter if letter.isalnum() or letter == "_" else " " for letter in expression)
        for name in filter(is_name, words.split()):
            shell.assign(name, UNKNOWN)
    return UNKNOWN
