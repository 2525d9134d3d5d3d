"""Programs that copy, move and link."""

from __future__ import annotations

import os

from pathrule.actions.overlay import FOLDER
from pathrule.actions.shell.streams import device, divert
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.shell.simple_command import SimpleCommand


def _pairs(call: SimpleCommand, words: list[str]) -> list[tuple[str, str]]:
    """Each source with the word that names where it goes."""
    if folder := call.args.value("-t --target-directory"):
        sources = words
    elif len(words) < 2:
        if UNKNOWN in "".join(words):
            call.lose_track()
        return []
    else:
        *sources, folder = words
        path = call.path(folder)
        is_folder = path is not None and call.plan.is_folder(path)
        if path and call.name == "ln" and call.args.has("-n -h --no-dereference") and call.plan.is_link(path):
            is_folder = False
        into = is_folder or len(sources) > 1 or (folder.endswith("/") and not call.is_folder(sources[0]))
        if not into or call.args.has("-T --no-target-directory"):
            return [(sources[0], folder)]
    keeps_parents = call.args.has("--parents")
    return [(word, f"{folder}/{word if keeps_parents else _last_name(word)}") for word in sources]


def _last_name(word: str) -> str:
    return os.path.basename(word.rstrip("/"))


def _is_kept(call: SimpleCommand, word: str) -> bool:
    """Whether a flag spares the file that is already at the destination."""
    spares = call.args.has("--no-clobber --ignore-existing") or call.args.value("--update") == "none"
    spares = spares or (call.name in ("cp", "mv") and call.args.has("-n"))
    return spares and call.exists(word) and not call.is_folder(word)


def cp(call: SimpleCommand) -> None:
    if call.args.has("-s --symbolic-link"):
        _link_all(call, symbolic=True)
        return
    for source, target in _pairs(call, call.args.operands):
        if call.args.has("-r -R -a --recursive --archive") or not call.is_folder(source):
            copy(call, source, target)


def install(call: SimpleCommand) -> None:
    if call.args.has("-d --directory"):
        for path in filter(None, map(call.path, call.args.operands)):
            call.plan.mkdir(path)
    else:
        for source, target in _pairs(call, call.args.operands):
            copy(call, source, target)


def copy(call: SimpleCommand, source: str, target: str, skips: Callable[[str], bool] | None = None) -> None:
    """Copy a file or a folder. `skips` picks names to leave out, at any depth."""
    first_action = len(call.plan.actions)
    text = call.read(source)
    origin = call.path(source)
    if not call.is_folder(source) and (destination := call.path(target)):
        divert(call.shell, call.reads_since(first_action), call.plan.real_path(destination))
    if _is_kept(call, target):
        call.look(target)
    elif not origin or device(call.shell, target):
        call.write(target, text)
    elif not call.plan.exists(origin):
        _copy_missing_source(call, target)
    elif (path := call.target(target)) and path != origin:
        _copy_paths(call, origin, path, skips)


def _copy_paths(call: SimpleCommand, origin: str, path: str, skips: Callable[[str], bool] | None) -> None:
    plan = call.plan
    call.shell.scan.spend(0.5)
    if not plan.is_folder(origin):
        if not plan.is_folder(path) and not _is_kept(call, path):
            plan.copy(origin, path)
    elif not plan.is_folder(path) and not skips:
        plan.copy(origin, path)
    elif (names := call.shell.listing(origin)) is None:
        call.lose_track()
    else:
        plan.mkdir(path)
        for name, kind in names.items():
            inner = os.path.join(origin, name)
            if inner == path or (skips and skips(name)):
                continue
            if kind != FOLDER and plan.is_folder(inner):
                plan.link(os.path.join(path, name), plan.real_path(inner))
            else:
                _copy_paths(call, inner, os.path.join(path, name), skips)


def _copy_missing_source(call: SimpleCommand, target: str) -> None:
    """Plan a copy or move of a source that is not there now, but that an earlier command may have made."""
    if call.shell.knows_disk:
        call.look(target)
    elif "*" in target or call.is_folder(target):
        call.lose_track()
    else:
        call.write(target)


def mv(call: SimpleCommand) -> None:
    for source, target in _pairs(call, call.args.operands):
        move(call, source, target)


def move(call: SimpleCommand, source: str, target: str) -> None:
    origin, path = call.target(source), call.target(target)
    if _is_kept(call, target) or origin == path:
        call.look(target)
    elif not origin:
        call.write(target)
    elif not call.plan.exists(origin):
        _copy_missing_source(call, target)
    elif not path:
        call.plan.delete(origin)
    elif not path.startswith(origin + os.sep) and not (call.plan.is_folder(path) and call.plan.listing(path)):
        call.plan.move(origin, path)


def ln(call: SimpleCommand) -> None:
    _link_all(call, symbolic=call.args.has("-s --symbolic"))


def _link_all(call: SimpleCommand, *, symbolic: bool) -> None:
    words = call.args.operands
    alone = len(words) == 1 and not call.args.has("-t --target-directory")
    for source, target in _pairs(call, [*words, "."] if alone else words):
        call.mention(source)
        if not (path := call.target(target)):
            continue
        if call.plan.exists(path) and not call.args.has("-f --force -b"):
            call.plan.look(path)
        elif call.shell.path(source, os.path.dirname(path)) is None:
            call.plan.link(path, path)
            call.lose_track()
        elif symbolic and not call.args.has("-r --relative"):
            call.plan.link(path, source)
        else:
            # Writing to a hard link changes its twin, just as writing through a symbolic link does.
            call.plan.link(path, call.path(source) or path)


def rename(call: SimpleCommand) -> None:
    """Follow Perl's `rename s/a/b/ files`, or util-linux's `rename a b files`."""
    first, *words = call.args.operands or [""]
    if first.startswith("s") and first[1:2] in "/|#:,!@" and first[1:]:
        from pathrule.actions.shell.programs.sed_output import run_perl

        names = [run_perl(call.shell.scan, first, word) for word in words]
    else:
        second, *words = words or [""]
        names = [word.replace(first, second, 1) if UNKNOWN not in first else UNKNOWN for word in words]
    for word, name in zip(words, names, strict=True):
        if UNKNOWN in name:
            call.lose_track()
        else:
            move(call, word, name)


def rsync(call: SimpleCommand) -> None:
    from pathrule.actions.shell.wildcards import Wildcard, any_matches

    args = call.args
    *sources, target = args.operands or [""]
    patterns = [pattern.rstrip("/") for pattern in args.values("--exclude")]
    filtered = args.has("--include -f --filter --exclude-from --include-from --files-from -R -u --update")
    if filtered or any("/" in pattern for pattern in patterns) or args.has("--existing --relative"):
        call.apply_roles("mention")
        call.lose_track()
        return
    wildcards = [Wildcard(pattern) for pattern in patterns]
    skips = (lambda name: any_matches(wildcards, name)) if wildcards else None
    for source in sources:
        if _is_remote(target):
            call.read(source)
        else:
            _synchronise(call, source, target, skips)


def _is_remote(word: str) -> bool:
    return ":" in word.partition("/")[0][2:]


def _synchronise(call: SimpleCommand, source: str, target: str, skips: Callable[[str], bool] | None) -> None:
    is_folder = call.is_folder(source)
    if _is_remote(source):
        call.look(target)
        call.lose_track()
        return
    if is_folder and not call.args.has("-r -a --recursive --archive"):
        return
    contents = is_folder and source.endswith("/") and call.name == "rsync"
    makes_folder = target.endswith("/") or (is_folder and call.name == "rsync")
    if not contents and (makes_folder or call.is_folder(target)):
        target = f"{target}/{_last_name(source)}"
    origin, path = call.path(source), call.path(target)
    if origin and path and is_folder and any(flag.startswith("--del") for flag, _ in call.args.options):
        _delete_extras(call, origin, path, skips)
    copy(call, source, target, skips)
    if call.args.has("--remove-source-files"):
        call.delete(source)


def _delete_extras(call: SimpleCommand, origin: str, path: str, skips: Callable[[str], bool] | None) -> None:
    for name, kind in (call.shell.listing(path) or {}).items():
        twin, inner = os.path.join(origin, name), os.path.join(path, name)
        if skips and skips(name):
            continue
        if not call.plan.exists(twin):
            call.delete(inner)
        elif kind == FOLDER:
            _delete_extras(call, twin, inner, skips)
