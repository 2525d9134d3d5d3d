"""git's subcommands that show or change named files."""

from __future__ import annotations

from pathrule.actions.action import NOWHERE, RUN, WRITES, lazy_text
from pathrule.actions.shell.commands import program_name
from pathrule.actions.shell.state import MAX_ENTRIES
from pathrule.base.places import find_root
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Text
    from pathrule.actions.shell.simple_command import SimpleCommand

_SUMMARIES = "--stat --numstat --shortstat --name-only --name-status --summary --quiet -s --no-patch -e -t"
_INDEX_CHANGERS = {"add", "stage", "commit", "stash", "reset", "rm", "mv", "checkout", "switch", "init"}
_ASKS_IF_CLEAN = "--quiet --exit-code"
_GREP_FLAGS = "-l --files-with-matches --name-only -z -e -E -F -P -i -w -I"
_SECONDS_TO_ASK = 1
_NO_PROGRAMS = ("-c", "core.fsmonitor=false")
"""Keeps a setting of the repository from starting a program."""


def history(call: SimpleCommand) -> None:
    """Read the files whose content `git diff`, `show`, `log` or `blame` prints, and look at the others."""
    args = call.args
    shows = args.has("-p -u --patch") or not (
        call.name in ("git log", "git whatchanged") or args.has(_SUMMARIES)
    )
    note = call.read if shows else call.look
    first_action = len(call.plan.actions)
    for position, word in enumerate(args.operands):
        if (args.dashes is not None and position >= args.dashes) or call.exists(word):
            note(word)
        elif name := word.partition(":")[2].removeprefix("0:"):
            note(name if name.startswith(("./", "../")) else f"{top_folder(call)}/{name}")
    for value in args.values("-L"):
        if ":" in value:
            call.read(value.rpartition(":")[2])
    if (reads := call.reads_since(first_action)) and _shows_only_what_git_has(call):
        for read in reads:
            read.goes_to = _nowhere_if_git_lacks(call, read.path)
    if call.name == "git diff" and args.has(_ASKS_IF_CLEAN):
        call.status = _is_clean(call)


def _shows_only_what_git_has(call: SimpleCommand) -> bool:
    """Whether an untracked file stays unseen. Given a path outside, `git diff` compares any two files."""
    leaves = any(word.startswith(("/", "../")) or "/../" in word for word in call.args.operands)
    return not (
        call.args.has("--no-index --contents") or (leaves and call.args.operands[1:]) or _index_changed(call)
    )


def _nowhere_if_git_lacks(call: SimpleCommand, path: str) -> Text:
    """Return where a file's content goes: NOWHERE if neither the index nor a commit in question has it."""

    def goes_to() -> str:
        from pathrule.base.git import GitError, git

        args, scan = call.args, call.shell.scan
        names_commit = args.dashes != 0 and not all(map(call.exists, args.operands[: args.dashes]))
        questions: list[tuple[str, ...]] = [("ls-files", "--with-tree=HEAD")]
        if names_commit or call.name != "git diff":
            questions.append(("rev-list", "-1", "--all", "--reflog"))
        try:
            for question in questions:
                words = (*_NO_PROGRAMS, *question, "--", f":(literal){path}")
                if scan.git_calls_left <= 0 or git(call.cwd, *words, timeout=_SECONDS_TO_ASK):
                    return ""
        except GitError:
            scan.git_calls_left = 0
            return ""
        return NOWHERE

    return lazy_text(goes_to)


def add_work_tree(call: SimpleCommand) -> None:
    call.apply_roles("mention")
    if call.args.operands and (path := call.path(call.args.operands[0])) and (root := find_root(call.cwd)):
        call.shell.scan.new_work_trees[path] = root
        call.plan.mkdir(path)


def _is_clean(call: SimpleCommand) -> bool | None:
    """Whether the named paths have no edits. None if no path is named, since git might take long."""
    args = call.args
    are_paths = args.operands and (args.dashes == 0 or all(map(call.exists, args.operands)))
    if not (are_paths and args.only(_ASKS_IF_CLEAN) and call.plan.read_only) or _index_changed(call):
        return None
    edited = _listed(call, ["--modified"], args.operands)
    return None if edited is None else not edited


def top_folder(call: SimpleCommand) -> str:
    return (call.cwd and find_root(call.cwd)) or UNKNOWN


def rev_parse(call: SimpleCommand) -> None:
    if call.args.options == [("--show-toplevel", None)] and not call.args.operands:
        call.print(top_folder(call) + "\n")
    elif call.args.options == [("--abbrev-ref", None)] and call.args.operands == ["HEAD"]:
        print_branch(call)


def print_branch(call: SimpleCommand) -> None:
    """Print the branch that is checked out. It is looked up only if a later command needs it."""
    if not (run := call.shell.scan.running):
        return

    def output() -> str:
        from pathrule.actions.shell.branches import branches_of

        return "".join(f"{name}\n" for name in branches_of(call.words, run, call.plan)) or UNKNOWN

    call.print(lazy_text(output))


def ls_files(call: SimpleCommand) -> None:
    call.apply_roles("mention")
    if not call.args.only("-z") or _index_changed(call):
        return

    def output() -> str:
        names = _listed(call, [], call.args.operands)
        if names and not call.args.operands:
            call.shell.scan.listed_files.update(dict.fromkeys(filter(None, map(call.path, names)), call.cwd))
        return _printed(call, names)

    call.print(lazy_text(output))


def grep(call: SimpleCommand) -> None:
    """Follow `git grep -l`. Git is asked for the names only if a later command needs them."""
    args = call.args
    call.apply_roles(call.program.operands)
    if (
        args.only(_GREP_FLAGS)
        and call.shell.knows_disk
        and not _has_written(call)
        and not _index_changed(call)
    ):
        patterns, places = args.values("-e"), args.operands
        if not patterns:
            patterns, places = places[:1], places[1:]
        flags = [flag for flag, _ in args.options if flag != "-e"] + [f"-e{each}" for each in patterns]
        call.print(lazy_text(lambda: _printed(call, _ask_git(call, "grep", [*flags, "--", *places]))))


def checkout(call: SimpleCommand) -> None:
    words = operands = call.args.operands
    if call.args.dashes is not None:
        words = words[call.args.dashes :]
    elif call.args.has("-b -B --orphan"):
        words = []
    elif words:
        # A lone name such as `docs` may be a branch as well as a folder.
        first = words[0]
        is_path = call.exists(first) and ("/" in first or "." in first or not call.is_folder(first))
        words = words[0 if is_path else 1 :]
    _restore_files(call, words, sources=operands[: len(operands) - len(words)])


def restore(call: SimpleCommand) -> None:
    if call.args.has("-S --staged") and not call.args.has("-W --worktree"):
        call.apply_roles("mention")
    else:
        _restore_files(call, call.args.operands, sources=call.args.values("-s --source"))


def _restore_files(call: SimpleCommand, words: list[str], sources: list[str]) -> None:
    """Plan a restore of files. Those with only staged edits are left to the after-command gate."""
    is_plain = words and set(sources) <= {"HEAD"} and not _has_written(call)
    if is_plain and (edited := _listed(call, ["--modified"], words)) is not None:
        for word in words:
            call.look(word)
        for name in edited:
            call.write(name)
        call.lose_track()
        return
    for word in words:
        if _is_pattern(call, word):
            call.lose_track()
        elif call.is_folder(word):
            call.edit(word)
        else:
            call.write(word)


def _is_pattern(call: SimpleCommand, word: str) -> bool:
    is_wild = word.startswith(":") or any(sign in word for sign in "*?[")
    return is_wild and not call.exists(word)


def remove(call: SimpleCommand) -> None:
    words = call.args.operands
    if not call.dry and any(_is_pattern(call, word) for word in words):
        words = _listed(call, [], words) or [UNKNOWN]
    for word in words:
        path = call.path(word)
        if path and call.plan.is_tree(path) and not call.args.has("-r"):
            call.look(word)
        else:
            call.delete(word)


def clean(call: SimpleCommand) -> None:
    """Delete the untracked files that git lists, unless this command line has changed the index."""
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


def _has_written(call: SimpleCommand) -> bool:
    return any(action.operation in WRITES for action in call.plan.actions)


def _index_changed(call: SimpleCommand) -> bool:
    commands = (action.commands[0] for action in call.plan.actions if action.operation == RUN)
    return any(
        program_name(name) == "git" and _INDEX_CHANGERS.intersection(words) for name, *words in commands
    )


def _printed(call: SimpleCommand, names: list[str] | None) -> str:
    end = "\0" if call.args.has("-z") else "\n"
    return UNKNOWN if names is None else "".join(name + end for name in names)


def _listed(call: SimpleCommand, flags: list[str], patterns: list[str]) -> list[str] | None:
    return _ask_git(call, "ls-files", [*flags, "--", *patterns])


def _ask_git(call: SimpleCommand, verb: str, words: list[str]) -> list[str] | None:
    """The files that a git command lists, or None if there is no telling."""
    from pathrule.base.git import GitError, git_fields

    scan = call.shell.scan
    if not call.cwd or not all(call.shell.path(word) for word in words) or scan.git_calls_left <= 0:
        return None
    scan.git_calls_left -= 1
    try:
        names = git_fields(call.cwd, *_NO_PROGRAMS, verb, "-z", *words, timeout=_SECONDS_TO_ASK)
    except GitError:
        return None
    return names[:MAX_ENTRIES] + [UNKNOWN] * (len(names) > MAX_ENTRIES)
