"""Follows a command line as bash would run it, and adds what it would do to a plan."""

from __future__ import annotations

from pathrule.actions.action import WRITES, unknown_text
from pathrule.actions.shell.expansion import expand_text, expand_words
from pathrule.actions.shell.parser import Parser
from pathrule.actions.shell.simple_command import SimpleCommand
from pathrule.actions.shell.state import (
    MAX_CHARACTERS,
    POWERSHELL,
    TOO_DEEP,
    EarlyExit,
    LimitPassed,
    Scan,
    Shell,
    Status,
)
from pathrule.actions.shell.streams import Pipe, expand_targets, redirect_streams
from pathrule.actions.shell.syntax import Assignment, Chain, Node, Pipeline, ShellSyntaxError, Simple
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan


def scan(plan: CallPlan, command: str, cwd: str, syntax: str = "bash") -> None:
    """Add what the command line would do to the plan. What was found before a limit or a fault stays."""
    shell = Shell(plan, cwd, Scan(command))
    try:
        if len(command) > MAX_CHARACTERS:
            raise LimitPassed(f"is over {MAX_CHARACTERS:,} characters long")
        if syntax == POWERSHELL:
            run_powershell(shell, command)
        else:
            in_subshell(shell, command)
    except LimitPassed as limit:
        _give_up(shell, str(limit))
    except RecursionError:
        _give_up(shell, TOO_DEEP)
    except Exception as fault:
        _give_up(shell, f"met a fault in pathrule ({fault!r})")


def _give_up(shell: Shell, reason: str) -> None:
    shell.plan.notices.append(f"This command {reason}, so it was not fully checked before it ran.")
    shell.lose_track()


def run_script(shell: Shell, text: str) -> Status:
    """Parse and follow shell text, line by line."""
    shell.scan.spend(1, len(text))
    parser = Parser(text)
    status: Status = True
    start = len(shell.plan.actions)
    while True:
        try:
            line = parser.line()
        except ShellSyntaxError:
            shell.lose_track()
            shell.stream(1).write(unknown_text)
            return None
        if line is None:
            return status
        start = shell.plan.hide_status(start)
        status = execute(shell, line)


def run_powershell(child: Shell, text: str) -> None:
    """Follow PowerShell in a shell that ends with it. It is read only in part, so it is never read-only."""
    from pathrule.actions.shell.powershell import PowerShellParser

    child.scan.spend(1, len(text))
    child.check_afterwards()
    child.options = {POWERSHELL, "noglob"}
    child.variables |= {"IFS": ["\n"], "$": ["$"], "$true": ["True"], "$false": ["False"], "$null": [""]}
    try:
        for statement in iter(PowerShellParser(text).line, None):
            start = len(child.plan.actions)
            execute(child, statement)
            child.plan.hide_status(start)
    except EarlyExit:
        pass
    except ShellSyntaxError as error:
        _give_up(child, f"holds PowerShell that pathrule cannot read ({error})")


def in_subshell(child: Shell, commands: Node | str) -> Status:
    """Run commands in a shell that ends with them."""
    try:
        status = run_script(child, commands) if isinstance(commands, str) else execute(child, commands)
    except EarlyExit as leave:
        status = leave.status
    if trap := child.on_exit:
        child.on_exit = ""
        with child.scan:
            in_subshell(child, trap)
    return status


def execute(shell: Shell, node: Node) -> Status:
    """Follow one parsed command, and return whether it succeeds."""
    shell.scan.spend()
    if isinstance(node, Simple):
        return _simple(shell, node)
    if isinstance(node, Chain):
        return _chain(shell, node)
    if isinstance(node, Pipeline):
        return _pipeline(shell, node)
    from pathrule.actions.shell.compounds import execute_compound

    return execute_compound(shell, node)


def execute_uncertain(shell: Shell, node: Node, *, likely: bool = False, tested: bool = False) -> Status:
    """Follow commands that may not run.

    What they set is unknown afterwards, unless they are `likely`: commands mostly succeed, so after `make
    && cd out` the folder is `out`.

    `tested` says that they stand behind a test with an unknown answer. In a loop such a test may skip some
    items, so the loop's variables count as unknown inside them, and after a `continue`.
    """
    before, first_action = shell.fork(), len(shell.plan.actions)
    item = shell.forget_loop_item() if tested else {}
    status = None
    try:
        status = execute(shell, node)
        shell.restore({name: item[name] for name in item if shell.variables.get(name) == [UNKNOWN]})
    except EarlyExit as leave:
        shell.cwd, shell.variables, shell.arguments = before.cwd, before.variables, before.arguments
        if tested and leave.keyword == "continue":
            shell.forget_loop_item()
    if any(action.operation in WRITES for action in shell.plan.actions[first_action:]):
        shell.scan.may_have_written = True
    if not likely:
        shell.plan.unsure.append(range(first_action, len(shell.plan.actions)))
        forget_differences(shell, before)
    return status


def forget_differences(shell: Shell, other: Shell) -> None:
    """Make unknown the folder, arguments and variables on which the two shells differ."""
    if shell.cwd != other.cwd:
        shell.cwd = ""
    if shell.arguments != other.arguments:
        shell.arguments = [UNKNOWN, UNKNOWN]
    for name in {*shell.variables, *other.variables}:
        if shell.variables.get(name) != other.variables.get(name):
            shell.assign(name, UNKNOWN)


def _chain(shell: Shell, chain: Chain) -> Status:
    status: Status = True
    actions = shell.plan.actions
    start = len(actions)
    for operator, node in chain.links:
        wanted = operator == "&&"
        here = len(actions)
        start = start if wanted else shell.plan.hide_status(start)
        if operator == ";" or status is wanted:
            status = execute(shell, node)
        elif status is None:
            outcome = execute_uncertain(
                shell, node, likely=wanted, tested=shell.scan.last_was_test or not wanted
            )
            status = None if outcome is wanted else outcome
        for action in actions[here:] if start < here else ():
            action.awaits += ((start, here),)
    return status


def _pipeline(shell: Shell, pipeline: Pipeline) -> Status:
    *feeders, last = pipeline.commands
    source, start = shell.stream(0), len(shell.plan.actions)
    for node in feeders:
        child = shell.fork()
        child.streams[0] = source
        child.streams[1] = source = Pipe()
        in_subshell(child, node)
    if "pipefail" not in shell.options:
        shell.plan.hide_status(start)
    if feeders:
        child = shell.fork()
        child.streams[0] = source
        status = in_subshell(child, last)
        if status and "pipefail" in shell.options:
            status = None
    else:
        status = execute(shell, last)
    if pipeline.negated:
        shell.plan.hide_status(start)
    return not status if pipeline.negated and status is not None else status


def _simple(shell: Shell, node: Simple) -> Status:
    words = expand_words(shell, node.words)
    declared = [(each, _value(shell, each)) for each in node.declared]
    targets = expand_targets(shell, node.redirects)
    outer = {each.name: shell.variables.get(each.name) for each in node.settings}
    first_action = len(shell.plan.actions)
    for setting in node.settings:
        _assign(shell, setting, _value(shell, setting))
    if not words:
        shell.streams.update(redirect_streams(shell, targets))
        return True if len(shell.plan.actions) == first_action else None
    exported = outer.keys() - shell.exported
    shell.exported |= exported
    try:
        status = SimpleCommand(shell, words + [each.name for each, _ in declared]).perform(targets)
    finally:
        shell.restore(outer)
        shell.exported -= exported
    shell.last_word = words[-1]
    for assignment, values in declared:
        _assign(shell, assignment, values if status else [UNKNOWN])
    return status


def _value(shell: Shell, assignment: Assignment) -> list[str]:
    if assignment.array:
        return expand_words(shell, assignment.values)
    return [expand_text(shell, assignment.values[0])]


def _assign(shell: Shell, assignment: Assignment, values: list[str]) -> None:
    name = assignment.name
    if name.endswith("[]"):
        name, values = name[:-2], [UNKNOWN]
    elif assignment.appends and assignment.array:
        values = shell.variables.get(name, []) + values
    elif assignment.appends:
        values = ["".join(shell.variables.get(name, [UNKNOWN])[:1] + values)]
    shell.assign(name, *values)


def call_function(shell: Shell, body: Node, arguments: list[str]) -> Status:
    outer = shell.arguments, shell.shadowed
    shell.arguments, shell.shadowed = shell.arguments[:1] + arguments, {}
    try:
        return execute(shell, body)
    except EarlyExit as leave:
        if leave.keyword == "exit":
            raise
        return leave.status
    finally:
        shell.restore(shell.shadowed)
        shell.arguments, shell.shadowed = outer
