"""The scanner's entry point."""

from __future__ import annotations

from pathrule.actions.shell.interpreter import in_subshell
from pathrule.actions.shell.limits import MAX_CHARACTERS, TOO_DEEP, LimitPassed
from pathrule.actions.shell.state import Scan, Shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan


def scan(plan: CallPlan, command: str, cwd: str) -> None:
    """Add what the command line would do to the plan. What was found before a limit or a fault stays."""
    shell = Shell(plan, cwd, Scan(command))
    try:
        if len(command) > MAX_CHARACTERS:
            raise LimitPassed(f"is over {MAX_CHARACTERS:,} characters long")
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
