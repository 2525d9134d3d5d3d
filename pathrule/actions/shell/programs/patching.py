"""Programs that apply a patch."""

from __future__ import annotations

from pathrule.actions.patches import FilePatch, plan_apply_patch, plan_file_patch
from pathrule.actions.shell.programs.git import top_folder
from pathrule.actions.shell.syntax import whole_number
from pathrule.actions.unified_diff import parse_diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def apply_patch(call: SimpleCommand) -> None:
    text = "".join(call.args.operands) or call.stdin()()
    plan_apply_patch(call.plan, text, call.cwd)
    call.lose_track()


def patch(call: SimpleCommand) -> None:
    args = call.args
    file, source = [*args.operands, "", ""][:2]
    depth = whole_number(args.value("-p --strip"))
    patches = _patches(call, args.value("-i --input", source or "-"))
    if file and not patches and not args.has("-o --output"):
        call.edit(file)
    for each in patches:
        old, new = (name and (file or _strip(name, depth)) for name in (each.old, each.new))
        if old and new and not (each.renames or each.copies):
            # Without git's headers both names mean one file: `app.c.orig` and `app.c`.
            old = new = new if call.exists(new) or not call.exists(old) else old
        _apply(call, each, old, new and args.value("-o --output", new))
    call.lose_track()


def git_apply(call: SimpleCommand) -> None:
    from pathrule.actions.shell.wildcards import Wildcard, any_matches

    args = call.args
    call.dry = args.has("--check --stat --numstat --summary --cached") and not args.has("--apply")
    depth, folder = whole_number(args.value("-p", "1")), args.value("--directory", ".")
    included, excluded = (
        [Wildcard(each) for each in args.values(flag)] for flag in ("--include", "--exclude")
    )
    for each in (each for source in args.operands or ["-"] for each in _patches(call, source)):
        name = _strip(each.new or each.old, depth)
        if any_matches(excluded, name) or (included and not any_matches(included, name)):
            continue
        base = f"{top_folder(call)}/{folder}" if each.from_git else folder
        old, new = (name and f"{base}/{_strip(name, depth)}" for name in (each.old, each.new))
        _apply(call, each, old, new)
    call.lose_track()


def _patches(call: SimpleCommand, source: str) -> list[FilePatch]:
    text = call.read(source)()
    call.shell.scan.spend(0, len(text))
    patches = parse_diff(text)
    for each in patches if call.args.has("-R --reverse") else []:
        each.reverse()
    return patches


def _strip(name: str, depth: int | None) -> str:
    parts = name.split("/")
    return parts[-1] if depth is None else "/".join(parts[depth:] or parts[-1:])


def _apply(call: SimpleCommand, patch: FilePatch, old: str, new: str) -> None:
    old_path, new_path = (word and call.target(word) for word in (old, new))
    if old_path is None or new_path is None or not (old or new):
        return
    if not old or call.exists(old) or not call.shell.knows_disk:
        plan_file_patch(call.plan, patch, old_path, new_path)
