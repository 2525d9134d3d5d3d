"""Follows subshells, conditionals and loops."""

from __future__ import annotations

from pathrule.actions.action import UNAWAITED
from pathrule.actions.shell.compound_parser import Case, Conditional, For, If, While
from pathrule.actions.shell.expansion import expand_pattern, expand_text, expand_words
from pathrule.actions.shell.scanner import execute, execute_uncertain, forget_differences, in_subshell
from pathrule.actions.shell.state import MAX_ITEMS, EarlyExit, Shell, Status
from pathrule.actions.shell.streams import expand_targets, redirect_streams
from pathrule.actions.shell.syntax import Arithmetic, Chain, Function, Node, Redirected, Subshell
from pathrule.base.text import UNKNOWN


def execute_compound(shell: Shell, node: Node) -> Status:
    start = len(shell.plan.actions)
    match node:
        case Subshell():
            status = in_subshell(shell.fork(), node.body)
            shell.plan.in_background |= node.background
            if node.background:
                shell.plan.hide_status(start, UNAWAITED)
            return node.background or status
        case Redirected():
            replaced = redirect_streams(shell, expand_targets(shell, node.redirects))
            try:
                return execute(shell, node.body)
            finally:
                shell.streams.update(replaced)
        case If():
            status = _if(shell, node)
            shell.plan.hide_status(start)
            return status
        case For() | While():
            _loop(shell, node)
            shell.plan.hide_status(start)
        case Case():
            _case(shell, node)
        case Function():
            shell.functions[node.name] = node.body
            return True
        case Conditional():
            from pathrule.actions.shell.conditions import double_brackets

            status = double_brackets(shell, node.words)
            shell.scan.last_was_test = True
            return status
        case Arithmetic():
            expand_text(shell, [node])
            shell.scan.last_was_test = True
    return None


def _if(shell: Shell, node: If) -> Status:
    possible = []
    last = node.otherwise
    for condition, body in node.branches:
        status = execute(shell, condition)
        if status:
            last = body
            break
        if status is None:
            possible.append(body)
    return _one_of(shell, [*possible, last])


def _one_of(shell: Shell, bodies: list[Node]) -> Status:
    """Follow alternative branches from the same state. Only what they agree on is known afterwards."""
    *others, last = bodies
    if not others:
        return execute(shell, last)
    branches = [shell.fork() for _ in others]
    for branch, body in zip(branches, others, strict=True):
        execute_uncertain(branch, body, likely=True, tested=True)
    execute_uncertain(shell, last, likely=True, tested=True)
    for branch in branches:
        forget_differences(shell, branch)
        shell.functions = branch.functions | shell.functions
    return None


def _run_loop_body(shell: Shell, body: Node) -> bool:
    """Follow a loop's body once, and say whether the loop goes on."""
    try:
        execute(shell, body)
    except EarlyExit as leave:
        if leave.keyword in ("exit", "return") or leave.levels > 1:
            leave.levels -= 1
            raise
        return leave.keyword == "continue"
    return True


def _loop(shell: Shell, node: For | While) -> None:
    outer = shell.before_loop
    try:
        if isinstance(node, For):
            _for(shell, node)
        else:
            _while(shell, node)
    finally:
        shell.before_loop = outer


def _for(shell: Shell, node: For) -> None:
    items = expand_words(shell, node.words)
    if items[1:]:
        shell.before_loop = dict(shell.variables)
    for item in items[:MAX_ITEMS] + [UNKNOWN] * (len(items) > MAX_ITEMS):
        shell.assign(node.name, item)
        if item == UNKNOWN:
            execute_uncertain(shell, node.body)
        elif not _run_loop_body(shell, node.body):
            break


def _while(shell: Shell, node: While) -> None:
    """Follow a `while` loop until it ends, or until a round changes no variable and reads no line."""
    shell.before_loop = dict(shell.variables)
    for _ in range(MAX_ITEMS):
        lines_read, state = shell.scan.lines_read, (dict(shell.variables), shell.arguments)
        status = execute(shell, node.condition)
        if status is False:
            return
        if status is None:
            execute_uncertain(shell, node.body)
        elif not _run_loop_body(shell, node.body):
            return
        changed = status and state != (shell.variables, shell.arguments)
        if not changed and lines_read == shell.scan.lines_read:
            return
    shell.lose_track()


def _case(shell: Shell, node: Case) -> None:
    from pathrule.actions.shell.conditions import any_holds, matches

    subject = expand_text(shell, node.subject)
    possible: list[Node] = []
    falls_through = False
    for patterns, body, end in node.arms:
        status = any_holds([matches(subject, expand_pattern(shell, pattern)) for pattern in patterns])
        if status is not False or falls_through:
            possible.append(body)
            falls_through = end == ";&"
        if status and end == ";;":
            break
    else:
        possible.append(Chain([]))
    _one_of(shell, possible)
