"""Tells whether a command is still running, from the system's list of processes."""

from __future__ import annotations

import os
import sys

from pathrule.actions.shell.commands import program_name
from pathrule.gates.after_command.refs import read_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.actions.action import Command

_INTERPRETER_WORDS = 2
_PS_SECONDS = 2


def is_running(commands: list[Command], root: str) -> bool:
    """Whether a process has the words of one of the commands, perhaps behind an interpreter."""
    wanted = {_plain(command) for command in commands}
    return any(
        _plain(words[start:]) in wanted
        for words in _command_lines(root)
        for start in range(min(len(words), _INTERPRETER_WORDS + 1))
    )


def _plain(words: Sequence[str]) -> str:
    """The words as a line, with the program's bare name: `pnpm` runs as `node /usr/lib/pnpm.cjs`."""
    return " ".join([program_name(words[0]).partition(".")[0], *words[1:]])


def _command_lines(root: str) -> Iterator[list[str]]:
    """Those of the processes in a work tree on Linux, of all on other Unix systems, and none on Windows."""
    if sys.platform == "linux":
        for number in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
            try:
                folder = os.readlink(f"/proc/{number}/cwd")
            except OSError:
                continue
            if f"{folder}/".startswith(f"{root}/"):
                words = os.fsdecode(read_from(f"/proc/{number}/cmdline")).rstrip("\0").split("\0")
                yield words if words[1:] else words[0].split()  # npm rewrites its words as one.
    elif sys.platform != "win32":
        import subprocess

        try:
            listed = subprocess.run(["/bin/ps", "-xwwo", "args="], capture_output=True, timeout=_PS_SECONDS)
        except (OSError, subprocess.TimeoutExpired):
            return
        yield from map(str.split, os.fsdecode(listed.stdout).splitlines())
