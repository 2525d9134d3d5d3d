"""The flags of grep and ripgrep that change what they read, or ask only for their status."""

from __future__ import annotations

from pathrule.runtime.planning.actions import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.shell.call import Call


def grep(call: Call) -> None:
    args = call.args
    words = args.operands[0 if args.has(call.program.script) else 1 :]
    if args.has("-q --quiet --silent") and call.shell.sure and not args.has("-r -R --recursive"):
        from pathrule.runtime.shell.programs.grep_output import selected_lines

        inputs = [call.search(word) for word in words] or [call.stdin()]
        lines = selected_lines(call, inputs)
        call.delegate(None if lines is None else bool(lines))
        return
    call.apply_roles(call.program.operands)
    for pattern in args.values("--include"):
        if not pattern.startswith("*") and UNKNOWN not in pattern:
            _read_named(call, pattern, words or ["."])


def _read_named(call: Call, pattern: str, folders: list[str]) -> None:
    """`--include=.env` asks for that file. To stay quick, it is looked for only in the named folders."""
    from pathrule.runtime.shell.wildcards import glob

    for folder in filter(None, map(call.path, folders)):
        for name in glob(call.shell, pattern, folder):
            call.read(f"{folder}/{name}")


def ripgrep_files(call: Call) -> None:
    call.apply_roles("look")
