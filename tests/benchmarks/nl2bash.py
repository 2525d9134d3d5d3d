"""How much of a list of real commands the scanner understands. They are parsed, and never run.

Usage: python tests/benchmarks/nl2bash.py COMMANDS.txt
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pathrule.actions.action import RUN
from pathrule.actions.plan import CallPlan
from pathrule.actions.shell.commands import row_of
from pathrule.actions.shell.parser import Parser
from pathrule.actions.shell.scanner import scan
from pathrule.actions.shell.state import Shell
from pathrule.actions.shell.syntax import ShellSyntaxError


def outcome(command, folder):
    plan = CallPlan()
    scan(plan, command, folder)
    for action in plan.actions:
        action.text()
    runs = [action.commands for action in plan.actions if action.operation == RUN]
    for inner, outer in (commands[:2] for commands in runs if commands[1:]):
        if row_of(outer).may_wrap:
            print(f"{outer[0]} is taken to run {inner[0]}\n    {command}")
    if plan.notices:
        print(f"{plan.notices[0]}\n    {command}")
        return "fault" if "fault" in plan.notices[0] else "past a limit"
    try:
        Parser(command).all_commands()
    except ShellSyntaxError:
        return "not parsed"
    return "parsed, some effect unknown" if plan.opaque else "parsed, every effect known"


def confine(folder):
    """Map every path into the empty folder, so that `find /` does not measure this machine's disk."""
    real = Shell.path

    def path(*arguments):
        found = real(*arguments)
        return found if found is None or found.startswith(folder) else folder + found.rstrip("/")

    Shell.path = path


def main(source):
    commands = Path(source).read_text("utf-8").rstrip("\n").split("\n")
    outcomes, seconds = Counter(), []
    with tempfile.TemporaryDirectory() as folder:
        confine(folder)
        for command in commands:
            start = time.process_time()
            outcomes[outcome(command, folder)] += 1
            seconds.append(time.process_time() - start)
    for name, count in outcomes.most_common():
        print(f"{name}: {count:,} of {len(commands):,} ({count / len(commands):.1%})")
    seconds.sort()
    median, most = seconds[len(seconds) // 2] * 1e3, seconds[-1] * 1e3
    print(f"CPU time a command: median {median:.2f} ms, most {most:.0f} ms")
    return int(outcomes["fault"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
