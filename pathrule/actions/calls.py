"""A tool call, and the plan of what it would do."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.overlay import Overlay
    from pathrule.actions.plan import CallPlan


class ToolCall:
    """One tool call.

    tool       The name that `forbid_tool` is matched against.
    aliases    Its other names, which are matched too: Claude Code's, so that one rule serves all clients.
    identity   Equal for two calls that do the same.
    id         The same before and after the call; `identity` where the client gives none.
    command    The command line, if the tool is a shell.
    shell      The syntax of that line: "bash" or "powershell".
    add_files  Adds a file tool's actions to a plan.
    in_background  The tool returns while the command goes on.
    """

    def __init__(
        self,
        tool: str,
        identity: str,
        *,
        aliases: tuple[str, ...] = (),
        id: str = "",
        command: str = "",
        shell: str = "bash",
        add_files: Callable[[CallPlan], None] | None = None,
        in_background: bool = False,
    ) -> None:
        self.tool = tool
        self.aliases = aliases
        self.identity = identity
        self.id = id or identity
        self.command = command
        self.shell = shell
        self.add_files = add_files
        self.in_background = in_background


def plan_call(call: ToolCall, cwd: str, disk: Overlay | None = None) -> CallPlan:
    """Work out what the call would do when made in `cwd`."""
    from pathrule.actions.plan import CallPlan

    plan = CallPlan(disk)
    plan.in_background = call.in_background
    if call.add_files:
        call.add_files(plan)
    if call.command:
        from pathrule.actions.shell.scanner import scan

        scan(plan, call.command, cwd, call.shell)
    return plan
