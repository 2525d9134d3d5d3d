"""git's subcommands that show or change named files."""

from __future__ import annotations

import os

from pathrule.runtime.actions import RUN, UNKNOWN, WRITES
from pathrule.runtime.commands import program_name
from pathrule.runtime.overlay import derived
from pathrule.runtime.places import find_root
from pathrule.runtime.shell.limits import MAX_ENTRIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.shell.call import Call

_SUMMARIES = "--stat --numstat --shortstat --name-only --name-status --summary --quiet -s --no-patch -e -t"
_INDEX_CHANGERS = {"add", "stage", "commit", "stash", "reset", "rm", "mv", "checkout", "switch", "init"}
_SECONDS_TO_ASK = 1


def history(call: Call) -> None:
    args = call.args
    shows = args.has("-p -u --patch") or not (
        call.name in ("git log", "git whatchanged") or args.has(_SUMMARIES)
    )
    note = call.read if shows else call.look
    for position, word in enumerate(args.operands):
        path = call.path(word)
        if (args.dashes is not None and position >= args.dashes) or (path and call.plan.exists(path)):
            note(word)
        elif name := word.partition(":")[2].removeprefix("0:"):
            note(name if name.startswith(("./", "../")) else f"{top_folder(call)}/{name}")
    for value in args.values("-L"):
        if ":" in value:
            call.read(value.rpartition(":")[2])


def top_folder(call: Call) -> str:
    return (call.cwd and find_root(call.cwd)) or UNKNOWN


def rev_parse(call: Call) -> None:
    if call.args.options == [("--show-toplevel", None)] and not call.args.operands:
        call.print(top_folder(call) + "\n")


def ls_files(call: Call) -> None:
    call.apply_roles("mention")
    if not call.args.only("-z") or _index_changed(call):
        return

    def output() -> str:
        if (names := _listed(call, [], call.args.operands)) is None:
            return UNKNOWN
        if not call.args.operands:
            call.shell.scan.swept.update(dict.fromkeys(filter(None, map(call.path, names)), call.cwd))
        return "".join(name + ("\0" if call.args.has("-z") else "\n") for name in names)

    call.print(derived(output))


def checkout(call: Call) -> None:
    words = operands = call.args.operands
    if call.args.dashes is not None:
        words = words[call.args.dashes :]
    elif call.args.has("-b -B --orphan"):
        words = []
    elif words:
        # A lone name such as `docs` may be a branch as well as a folder.
        path = call.path(words[0])
        is_path = (
            path
            and call.plan.exists(path)
            and ("/" in words[0] or "." in words[0] or not os.path.isdir(path))
        )
        words = words[0 if is_path else 1 :]
    _bring_back(call, words, sources=operands[: len(operands) - len(words)])


def restore(call: Call) -> None:
    if call.args.has("-S --staged") and not call.args.has("-W --worktree"):
        call.apply_roles("mention")
    else:
        _bring_back(call, call.args.operands, sources=call.args.values("-s --source"))


def _bring_back(call: Call, words: list[str], sources: list[str]) -> None:
    """From the index or HEAD, only files with edits change. Gate 2 sees those whose edits are staged."""
    is_plain = (
        words and set(sources) <= {"HEAD"} and not any(each.operation in WRITES for each in call.plan.actions)
    )
    if is_plain and (edited := _listed(call, ["--modified"], words)) is not None:
        for word in words:
            call.look(word)
        for name in edited:
            call.write(name)
        call.lose_track()
        return
    for word in words:
        path = call.path(word)
        if _is_pattern(call, word):
            call.lose_track()
        elif path and call.plan.is_folder(path):
            call.edit(word)
        else:
            call.write(word)


def _is_pattern(call: Call, word: str) -> bool:
    is_wild = word.startswith(":") or any(sign in word for sign in "*?[")
    return is_wild and not call.plan.exists(call.path(word) or "")


def remove(call: Call) -> None:
    words = call.args.operands
    if not call.dry and any(_is_pattern(call, word) for word in words):
        words = _listed(call, [], words) or [UNKNOWN]
    for word in words:
        path = call.path(word)
        if path and call.plan.is_tree(path) and not call.args.has("-r"):
            call.look(word)
        else:
            call.delete(word)


def clean(call: Call) -> None:
    """git itself lists the untracked files, unless this command line has changed which those are."""
    args = call.args
    if args.has("-f --force") and not (call.dry or args.has("-i --interactive") or _index_changed(call)):
        flags = [f"--exclude={pattern}" for pattern in args.values("-e --exclude")]
        flags += ["--ignored"] * args.has("-X") + ["--exclude-standard"] * (not args.has("-x"))
        # With --directory an untracked folder comes as `name/`, as a nested repository always does.
        flags += ["--directory"] * (not args.has("-d") and not args.operands)
        for name in _listed(call, ["--others", *flags], args.operands) or []:
            if not name.endswith("/"):
                call.delete(name)
    call.lose_track()


def _index_changed(call: Call) -> bool:
    commands = (action.commands[0] for action in call.plan.actions if action.operation == RUN)
    return any(
        program_name(name) == "git" and _INDEX_CHANGERS.intersection(words) for name, *words in commands
    )


def _listed(call: Call, flags: list[str], patterns: list[str]) -> list[str] | None:
    """What `git ls-files` answers, or None."""
    from pathrule.runtime.git import GitError, git_fields

    scan, words = call.shell.scan, [*flags, "--", *patterns]
    if not call.cwd or not all(call.shell.path(word) for word in words) or scan.questions_left <= 0:
        return None
    scan.questions_left -= 1
    # No setting of the repository may start a program.
    settings = ("-c", "core.fsmonitor=false")
    try:
        names = git_fields(call.cwd, *settings, "ls-files", "-z", *words, patience=_SECONDS_TO_ASK)
    except GitError:
        return None
    return names[:MAX_ENTRIES] + [UNKNOWN] * (len(names) > MAX_ENTRIES)
