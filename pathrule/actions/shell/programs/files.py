"""Programs that make, empty, change or remove single files."""

from __future__ import annotations

import os

from pathrule.actions.action import unknown_text
from pathrule.base.request import variable
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def tee(call: SimpleCommand) -> None:
    text = call.stdin()
    for word in call.args.operands:
        call.write(word, text, append=call.args.has("-a --append"))
    call.print(text if call.name == "tee" or not call.args.operands else "")


def touch(call: SimpleCommand) -> None:
    for word in call.args.operands:
        path = call.target(word)
        if path and (call.plan.exists(path) or call.args.has("-c --no-create")):
            call.plan.look(path)
        elif path:
            call.plan.write(path, str)
    call.print()


def truncate(call: SimpleCommand) -> None:
    text = str if call.args.value("-s --size") == "0" else unknown_text
    for word in call.args.operands:
        (call.edit if call.args.has("-c --no-create") else call.write)(word, text)


def mkdir(call: SimpleCommand) -> None:
    paths = [call.path(word) for word in call.args.operands]
    for path in filter(None, paths):
        call.plan.mkdir(path)
    call.shell.scan.may_have_written |= None in paths
    call.print()
    call.status = (call.args.has("-p --parents") and None not in paths) or None


def mktemp(call: SimpleCommand) -> None:
    """Create a temporary file or folder. The real name is random, so a fixed one stands in for it."""
    args = call.args
    folder = args.value("-p --tmpdir")
    if not folder and (args.has("-t --tmpdir") or not args.operands):
        folder = variable("TMPDIR") or variable("TEMP") or "/tmp"
    head, _, tail = (args.operands or ["tmp.XXX"])[0].rpartition("XXX")
    word = os.path.join(
        folder, f"{head.rstrip('X')}XXXXXX{len(call.plan.actions)}{tail}{args.value('--suffix')}"
    )
    if (path := call.target(word)) and not args.has("-u --dry-run"):
        if args.has("-d --directory"):
            call.plan.mkdir(path)
        else:
            call.plan.write(path, str)
    call.print(word + "\n")
    call.status = True


def remove(call: SimpleCommand) -> None:
    recursive = call.args.has("-r -R --recursive")
    for word in call.args.operands:
        path = call.path(word)
        if path and call.plan.is_link(path) and word.endswith("/") and recursive:
            for name in call.plan.listing(path):
                call.delete(word + name)
        elif path and (
            os.path.basename(word.rstrip("/")) in (".", "..") or (call.plan.is_tree(path) and not recursive)
        ):
            call.plan.look(path)  # rm refuses these.
        else:
            call.delete(word)
    call.print()


def rmdir(call: SimpleCommand) -> None:
    for path in filter(None, map(call.path, call.args.operands)):
        call.plan.look(path)
        if call.plan.is_tree(path) and not call.plan.listing(path):
            call.plan.delete(path)


def shred(call: SimpleCommand) -> None:
    call.apply_roles("delete" if call.args.has("-u --remove") else "edit")


def dd(call: SimpleCommand) -> None:
    settings = dict(word.partition("=")[::2] for word in call.args.operands)
    text = call.read(settings.get("if", "-"))
    whole = settings.keys() <= {"if", "of", "bs", "status"}
    call.write(settings.get("of", "-"), text if whole else unknown_text)
    if UNKNOWN in "".join(settings):
        call.lose_track()


def chmod(call: SimpleCommand) -> None:
    """Modify each file whose owner's execute bit changes, which is all that git keeps of a mode."""
    flags = ("-R", "--recursive", "-v", "-f", "-c", "--")
    mode, *words = [word for word in call.args.operands if word not in flags] or [""]
    for path in filter(None, map(call.target, words)):
        call.plan.look(path)
        if os.path.isfile(path) and _makes_runnable(mode) not in (None, bool(os.stat(path).st_mode & 0o100)):
            call.plan.write(path, call.plan.text(path))
    if {"-R", "--recursive"} & set(call.args.operands):
        call.lose_track()


def _makes_runnable(mode: str) -> bool | None:
    if mode and not mode.strip("01234567"):
        return bool(int(mode, 8) & 0o100)
    runnable = None
    for clause in mode.split(","):
        change = clause.lstrip("ugoa")
        owners = clause.removesuffix(change) or "a"
        if ("u" in owners or "a" in owners) and ("x" in change or change.startswith("=")):
            runnable = "x" in change and not change.startswith("-")
    return runnable
