"""The flags of grep and ripgrep that change what they read, or ask only for their status."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def grep(call: SimpleCommand) -> None:
    args = call.args
    words = args.operands[0 if args.has(call.program.script) else 1 :]
    if args.has("-q --quiet --silent") and call.shell.knows_disk and not args.has("-r -R --recursive"):
        from pathrule.actions.shell.programs.grep_output import selected_lines

        inputs = [call.search(word) for word in words] or [call.stdin()]
        lines = selected_lines(call, inputs)
        call.delegate(None if lines is None else bool(lines))
        return
    call.apply_roles(call.program.operands)


def ripgrep_files(call: SimpleCommand) -> None:
    call.apply_roles("look")
