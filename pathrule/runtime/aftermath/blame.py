"""Which command of a line changed a file. It matters only to `unless_command`, and rests on evidence."""

from __future__ import annotations

import os

from pathrule.runtime.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.actions import Command
    from pathrule.runtime.aftermath.snapshot import Snapshot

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
    program = os.path.basename(command[0])
    if program.rstrip("0123456789.") in _INTERPRETERS:
        words = [word for word in command[1:] if not word.startswith("-")][:1]
    else:
        words = [command[0]] if "/" in command[0] else []
    code = "\n".join(word + "\n" + text_on_disk(os.path.join(folder, word)) for word in words if folder)
    return any(path in line and any(sign in line for sign in _SIGNS_OF_WRITING) for line in code.splitlines())
