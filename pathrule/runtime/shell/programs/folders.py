"""Changing, naming and listing the current folder."""

from __future__ import annotations

import os

from pathrule.runtime.actions import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.shell.call import Call


def cd(call: Call) -> None:
    word = call.args.operands[0] if call.args.operands else None
    if word in (None, "-"):
        _enter(call, (call.shell.lookup("OLDPWD" if word else "HOME") or [UNKNOWN])[0])
    else:
        _enter(call, word or ".")
    if word != "-":
        call.print()


def _enter(call: Call, word: str) -> None:
    shell, plan = call.shell, call.plan
    # Unlike other programs, cd takes `..` to mean the way it came.
    path = shell.path(
        os.path.normpath(os.path.join(shell.cwd, word)) if ".." in word and UNKNOWN not in word else word
    )
    if path:
        plan.look(path)
        call.status = True if plan.is_folder(path) else False if shell.sure else None
    if call.status is not False:
        shell.assign("OLDPWD", shell.cwd or UNKNOWN)
        shell.cwd = plan.real_path(path) if path and call.args.has("-P") else path or ""


def pushd(call: Call) -> None:
    shell, left = call.shell, call.shell.cwd
    word = call.args.operands[0] if call.args.operands else ""
    if not word and shell.folders:
        popd(call)
    else:
        _enter(call, UNKNOWN if word[:1] in "+-" else word)
    if call.status is not False:
        shell.folders = [*shell.folders, left]


def popd(call: Call) -> None:
    shell = call.shell
    if shell.folders:
        _enter(call, UNKNOWN if call.args.operands else shell.folders[-1] or UNKNOWN)
        shell.folders = shell.folders[:-1]


def pwd(call: Call) -> None:
    cwd = call.plan.real_path(call.cwd) if call.cwd and call.args.has("-P") else call.cwd
    call.print((cwd or UNKNOWN) + "\n")


def ls(call: Call) -> None:
    words = call.args.operands or ["."]
    for word in words:
        call.look(word)
    paths = [path for word in words if (path := call.path(word))]
    if len(paths) < len(words) or not call.args.only("-1 -d -A") or not call.shell.sure:
        return
    if call.args.has("-d") or not any(map(call.plan.is_folder, paths)):
        names = [word for word, path in zip(words, paths, strict=True) if call.plan.exists(path)]
    elif len(paths) == 1:
        listing = call.shell.listing(paths[0])
        names = [UNKNOWN] if listing is None else [n for n in listing if call.args.has("-A") or n[0] != "."]
    else:
        return
    call.print("".join(f"{name}\n" for name in sorted(names)))
