"""Finds the command in the arguments of a program that no table knows to be a wrapper.

Wrappers take their command as separate words, after `--` or close behind their own name. Words in that
place may also be a subcommand or a text, so they count only with more evidence.
"""

from __future__ import annotations

import os

from pathrule.actions.shell.commands import program_name, row_of
from pathrule.actions.shell.tables import UNLISTED, Program, find_program
from pathrule.base.request import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Command
    from pathrule.actions.shell.simple_command import SimpleCommand

_RUN_VERBS = ("run", "exec", "execute", "x", "proxy", "wrap")
_OTHER_VERBS = (
    "help explain describe why show view info search list get install uninstall add remove create update "
    "upgrade delete log note"
)
"""After one of these, the words are things to act on."""
_AMBIGUOUS = (
    "rm cp mv ls ln link unlink rename mkdir rmdir touch patch diff env set unset export read source sync "
    "watch time kill fmt find split join install test script ssh zip unzip"
)
"""Programs whose names are also common subcommands."""
_NO_WRAPPERS = (
    "ssh autossh mosh vagrant multipass adb lxc incus nerdctl chroot service "
    "tldr cheat info apropos whatis where logger say notify-send cowsay figlet banner throw"
)
"""Programs that run their words on another machine, or take them as a name or a text."""
_MOST_OWN_OPERANDS = 2
_MOST_WORDS = 30


def possible_commands(command: Command) -> list[Command]:
    """Return each tail of the words that may be a command which this one runs."""
    return [command[start:] for start in _starts(command)]


def follow_wrapped(call: SimpleCommand) -> None:
    """Follow the command that a program evidently runs, if there is one."""
    words = call.words
    for start in _starts(words):
        if _is_evident(call, start):
            if " " in words[start]:
                call.run(["sh", "-c", words[start]])
            else:
                call.run(words[start:])
            call.forget_outcome()
            return


def _starts(command: Command) -> list[int]:
    """Return the positions at which a wrapped command may start."""
    name = program_name(command[0])
    is_cmdlet = name[:1].isupper() and "-" in name
    if is_cmdlet or name in _NO_WRAPPERS.split() or not row_of(command).may_wrap:
        return []
    starts: list[int] = []
    own_operands = 0
    for at, word in enumerate(command[1:_MOST_WORDS], 1):
        if word == "--":
            return [*starts, at + 1] if command[at + 1 :] else starts
        if word.startswith("-") or word in _RUN_VERBS or "=" in word.partition(" ")[0]:
            continue
        if own_operands <= _MOST_OWN_OPERANDS:
            starts.append(at)
        is_value = command[at - 1].startswith("-")
        is_verb = at == 1 and word in _OTHER_VERBS.split()
        if is_verb or (not is_value and _keeps_its_arguments(command[at:])):
            break
        own_operands += not is_value
    return starts


def _keeps_its_arguments(command: Command) -> bool:
    """Whether a table says that the later words are this program's own, as in `grep x` or `uv pip`."""
    row = find_program(command[0])
    if not row or command[0] in _AMBIGUOUS.split():
        return False
    runs_others = row.wraps is not None or row.style == Program.LEADING
    return row_of(command) is not row or not (row.opaque or runs_others)


def _is_evident(call: SimpleCommand, start: int) -> bool:
    """Whether the words from `start` are a command, whatever a rule may say about them."""
    word, before = call.words[start], call.words[start - 1]
    earlier = [each for each in call.words[1:start] if not each.startswith("-")]
    has_verb = not set(earlier).isdisjoint(_RUN_VERBS)
    if " " in word:
        is_line = before == "--run" or (before == "--command" and has_verb)
        return is_line and _is_program(call, word.partition(" ")[0])
    if before == "--":
        return has_verb or _is_program(call, word)
    if has_verb and "--" in call.words[start:] and not _keeps_its_arguments(call.words[start:]):
        return False  # The wrapper's own words go on until then.
    if has_verb and earlier[-1] in _RUN_VERBS:
        return "/" in word or _is_program(call, word)
    if call.program is UNLISTED:
        return _is_evident_without_a_verb(call, start)
    # A runtime or a package manager runs a script or a local program that is its first operand.
    is_first = call.args.operands[:1] == [word] and word not in _AMBIGUOUS.split()
    return is_first and ("/" in word or "." in word or _is_program(call, word))


def _is_evident_without_a_verb(call: SimpleCommand, start: int) -> bool:
    """Whether a program with arguments comes first, or one that only reads or starts a shell comes later."""
    before, word, *arguments = call.words[start - 1 :]
    if not arguments:
        return False
    row = find_program(word) or UNLISTED
    may_be_value = before.startswith("-") and before not in ("-e", "--exec")
    if row.handler == "shells.shell" or (row.operands.endswith(("read", "search")) and not may_be_value):
        return True
    is_first = start == 1 and "/" not in before
    return is_first and word not in _AMBIGUOUS.split() and _is_program(call, word)


def _is_program(call: SimpleCommand, word: str) -> bool:
    """Whether a table lists a program of this name, or one is installed."""
    return word.replace("-", "").replace("_", "").replace(".", "").isalnum() and bool(
        find_program(program_name(word))
        or os.path.isfile(os.path.join(call.cwd, "node_modules", ".bin", word))
        or find_on_path(word)
    )


def find_on_path(name: str) -> str:
    """Return the program of this name on the hook's PATH, or ""."""
    folders = filter(os.path.isabs, variable("PATH").split(os.pathsep))
    files = (os.path.join(folder, name) for folder in folders)
    return next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), "")
