"""Changing, naming and listing the current folder."""

from __future__ import annotations

import os

from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def cd(call: SimpleCommand) -> None:
    word = call.args.operands[0] if call.args.operands else None
    if word in (None, "-"):
        enter_folder(call, (call.shell.lookup("OLDPWD" if word else "HOME") or [UNKNOWN])[0])
    else:
        enter_folder(call, word or ".")
    if word != "-":
        call.print()


def enter_folder(call: SimpleCommand, word: str) -> None:
    shell, plan = call.shell, call.plan
    # Unlike other programs, cd takes `..` to mean the way it came.
    path = shell.path(
        os.path.normpath(os.path.join(shell.cwd, word)) if ".." in word and UNKNOWN not in word else word
    )
    if path:
        plan.look(path)
        call.status = True if plan.is_folder(path) else False if shell.knows_disk else None
    if call.status is not False:
        shell.assign("OLDPWD", shell.cwd or UNKNOWN)
        shell.cwd = plan.real_path(path) if path and call.args.has("-P") else path or ""


def pushd(call: SimpleCommand) -> None:
    shell, left = call.shell, call.shell.cwd
    word = call.args.operands[0] if call.args.operands else ""
    if not word and shell.folders:
        popd(call)
    else:
        enter_folder(call, UNKNOWN if word[:1] in "+-" else word)
    if call.status is not False:
        shell.folders = [*shell.folders, left]


def popd(call: SimpleCommand) -> None:
    shell = call.shell
    if shell.folders:
        enter_folder(call, UNKNOWN if call.args.operands else shell.folders[-1] or UNKNOWN)
        shell.folders = shell.folders[:-1]


def pwd(call: SimpleCommand) -> None:
    cwd = call.plan.real_path(call.cwd) if call.cwd and call.args.has("-P") else call.cwd
    call.print((cwd or UNKNOWN) + "\n")


def ls(call: SimpleCommand) -> None:
    args, words = call.args, call.args.operands or ["."]
    for word in words:
        call.look(word)
    call.succeed_if_present(words)
    if (
        args.only("-1 -d -a -A -r -t")
        and call.shell.knows_disk
        and (paths := _listed(call, words)) is not None
    ):
        names = sorted(paths)
        if args.has("-t"):
            if not (call.plan.read_only and all(map(os.path.exists, paths.values()))):
                return
            names.sort(key=lambda name: -os.lstat(paths[name]).st_mtime_ns)
        call.print("".join(f"{name}\n" for name in (names[::-1] if args.has("-r") else names)))


def _listed(call: SimpleCommand, words: list[str]) -> dict[str, str] | None:
    """The path of each name that `ls` prints, or None if there is no telling."""
    paths = {word: path for word in words if (path := call.path(word))}
    if len(paths) < len(words):
        return None
    if call.args.has("-d") or not any(map(call.is_folder, words)):
        return {word: path for word, path in paths.items() if call.plan.exists(path)}
    folder = paths[words[0]]
    if words[1:] or (listing := call.shell.listing(folder)) is None:
        return None
    names = [*listing, ".", ".."] if call.args.has("-a") else listing
    hidden = call.args.has("-a -A")
    return {name: os.path.join(folder, name) for name in names if hidden or name[0] != "."}
