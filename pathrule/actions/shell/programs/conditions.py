"""`test`, `[`, `cmp` and `diff`, whose status answers a question."""

from __future__ import annotations

import os

from pathrule.actions.shell.conditions import evaluate_condition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def test(call: SimpleCommand) -> None:
    words = call.args.operands[: -1 if call.name == "[" else None]
    call.delegate(evaluate_condition(call.shell, words, "-o", "-a"))


def compare_files(call: SimpleCommand) -> None:
    """Work out the status of `cmp -s` or `diff -q`, for two files that the line has not changed."""
    from pathrule.base.contents import UNREAD, read_file

    call.apply_roles("read")
    files = [path for word in call.args.operands if (path := call.path(word)) and os.path.isfile(path)]
    is_plain = len(files) == len(call.args.operands) == 2 and call.args.only(call.program.only_with)
    if is_plain and call.plan.read_only:
        one, other = map(read_file, files)
        call.status = None if UNREAD in (one, other) else one == other
