"""Which command of a line changed a file. It matters only to `unless_command`, and rests on evidence."""

from __future__ import annotations

import os

from pathrule.runtime.commands import operands, program_name
from pathrule.runtime.stdlib import from_json
from pathrule.runtime.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.aftermath.snapshot import Snapshot
    from pathrule.runtime.planning.actions import Command

_DEPTH = 2
_INTERPRETERS = ("python", "node", "deno", "bun", "tsx", "perl", "ruby", "php", "sh", "bash", "zsh", "dash")
_SIGNS_OF_WRITING = (
    *(">>", "> ", "sed -i", "tee ", "rm ", "mv ", "cp "),
    *("write", "append", "unlink", "remove", "rename", "'w'", '"w"', "'a'", '"a"'),
)


def possible_authors(snapshot: Snapshot, path: str) -> list[tuple[Command, ...]]:
    """Each script on the line that plainly writes the path; failing that, the whole line as one."""
    scripts = [
        commands for folder, commands in snapshot["opaque"] if commands and _writes(folder, commands[0], path)
    ]
    return scripts or [tuple(snapshot["commands"])]


def _writes(folder: str, command: Command, path: str) -> bool:
    """The path stands on a line that writes, or is put in a variable of a script that writes."""
    lines = _code(folder, command, _DEPTH).splitlines() if folder else []
    writing = [line for line in lines if any(sign in line for sign in _SIGNS_OF_WRITING)]
    assigned = any(line.partition("=")[2].strip(" \"';") == path for line in lines)
    return any(assigned or path in line for line in writing)


def _code(folder: str, command: Command, depth: int) -> str:
    """The text of the script, make recipe or package script that a command runs, and of those it calls."""
    program, words = program_name(command[0]).rstrip("0123456789."), operands(command)
    if program in _INTERPRETERS or "/" in command[0]:
        scripts = (
            [word for word in command[1:] if word[:1] != "-"] if program in _INTERPRETERS else [command[0]]
        )
        return "\n".join(f"{word}\n{text_on_disk(os.path.join(folder, word))}" for word in scripts[:1])
    if program == "make":
        lines = _recipes(text_on_disk(os.path.join(folder, "Makefile")), words)
    else:
        lines = _package_scripts(folder, words) if program in ("npm", "pnpm", "yarn") else []
    calls = [tuple(step.split()) for line in lines if depth for step in line.replace(";", "&&").split("&&")]
    return "\n".join([*lines, *(_code(folder, call, depth - 1) for call in calls if call)])


def _recipes(makefile: str, targets: list[str]) -> list[str]:
    lines, wanted = [], False
    for line in makefile.splitlines():
        if line.startswith("\t"):
            lines += [line.lstrip("\t@-+")] if wanted else []
        elif ":" in line:
            wanted = not set(targets).isdisjoint(line.partition(":")[0].split())
    return lines


def _package_scripts(folder: str, names: list[str]) -> list[str]:
    try:
        scripts = from_json(text_on_disk(os.path.join(folder, "package.json")))["scripts"]
        return [str(scripts[name]) for name in names[:2] if name in scripts]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
