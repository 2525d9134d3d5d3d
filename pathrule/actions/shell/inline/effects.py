"""What the file and process functions of any language do, given their arguments as text."""

from __future__ import annotations

from pathrule.actions.shell.programs.shells import run_text
from pathrule.actions.shell.state import MAX_CHARACTERS
from pathrule.actions.shell.streams import open_to_write
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand
    from pathrule.actions.shell.streams import Stream


def by_name(groups: dict[str, str]) -> dict[str, str]:
    """Turn a table of each effect's function names into one of each function's effect."""
    return {name: effect for effect, names in groups.items() for name in names.split()}


def content(call: SimpleCommand, word: str) -> str:
    path = call.path(word)
    if not (path and call.plan.exists(path)):
        return UNKNOWN
    text = call.plan.text(path)()
    return text if len(text) <= MAX_CHARACTERS else UNKNOWN


def open_file(call: SimpleCommand, word: str, mode: str) -> Stream | None:
    """Open with a mode as C spells it. Return the stream to write to, if there is one."""
    if UNKNOWN in mode:
        call.mention(word)
        return None
    if mode.startswith("r") or not mode:
        call.read(word)
    if not set(mode) & set("wax+"):
        return None
    stream = open_to_write(call.shell, word, call.cwd, append="a" in mode)
    if "+" in mode and "r" in mode:
        stream.write(lambda: UNKNOWN)
    return stream


def perform(call: SimpleCommand, effect: str, first: str, second: str) -> None:
    call.shell.scan.spend()
    match effect:
        case "read":
            call.read(first)
        case "write" | "append":
            call.write(first, lambda: second, append=effect == "append")
        case "change":
            call.edit(first)
        case "delete":
            call.delete(first)
        case "copy" | "move":
            _transfer(call, effect, first, second)
        case "link":
            call.run(["ln", "-s", "--", first, second])
        case "mkdir" if path := call.path(first):
            call.plan.mkdir(path)
        case "chdir":
            call.cwd = call.path(first) or ""
        case "shell":
            run_text(call, first)


def _transfer(call: SimpleCommand, effect: str, source: str, target: str) -> None:
    from pathrule.actions.shell.programs import copies

    if call.is_folder(target) and (effect == "move" or not call.is_folder(source)):
        target += "/" + source.rstrip("/").rpartition("/")[2]
    (copies.copy if effect == "copy" else copies.move)(call, source, target)
