"""The state of the shell while the scanner follows a command line, and the limits of that work."""

from __future__ import annotations

import os
import time

from pathrule.actions.action import RUN, Action
from pathrule.actions.shell.streams import Stream
from pathrule.base.request import expand_home
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan
    from pathrule.actions.shell.syntax import Node

MAX_CHARACTERS = 1_000_000
MAX_WORDS = 50_000
MAX_NESTING = 32
MAX_STEPS = 20_000
MAX_SECONDS = 2

# These end one expansion or walk, whose rest is then unknown. The scan goes on.
MAX_ITEMS = 1_000
MAX_ENTRIES = 10_000
MAX_GIT_CALLS = 3
"""How often git is asked which files a command means."""
MAX_MATCHING = 100_000_000
"""The worst-case work on patterns, in comparisons of one character."""


class LimitPassed(Exception):
    """The scan stops, and the call goes through with a notice. The message completes "This command ..."."""


TOO_DEEP = f"is nested over {MAX_NESTING} levels deep"


Status = bool | None
"""Whether a command succeeds. None where there is no telling."""

POWERSHELL = "powershell"
"""The name of that syntax, and an option of each shell that follows it."""

_LONGEST_PATH = 4096
_CHARACTERS_PER_STEP = 250


class EarlyExit(Exception):
    """Raised by `exit`, `return`, `break` or `continue`, and caught by the construct that it ends."""

    def __init__(self, keyword: str, status: Status = None, levels: int = 1) -> None:
        self.keyword = keyword
        self.status = status
        self.levels = levels


class Scan:
    """What all the shells of one command line share. Entering it counts one level of nesting.

    running           The RUN action of the command at work.
    may_have_written  An opaque command, or a branch that may not run, may have changed files.
    listed_files      Files that were listed without asking for a name, each with the folder that was listed.
                      A search in one of them counts as a search of that folder.
    new_work_trees    The folders that `git worktree add` makes, each with the root that it is a checkout of.
    pipes             The streams behind the paths that process substitution gives.
    last_was_test     The latest command was a test, such as `grep` or `[`.
    """

    def __init__(self, line: str) -> None:
        self.line = line
        self.running: Action | None = None
        self.may_have_written = False
        self.listed_files: dict[str, str] = {}
        self.new_work_trees: dict[str, str] = {}
        self.pipes: dict[str, Stream] = {}
        self.last_was_test = False
        self.lines_read = 0
        self.entries_left = MAX_ENTRIES
        self.matching_left = MAX_MATCHING
        self.git_calls_left = MAX_GIT_CALLS
        self._steps = 0.0
        self._depth = 0
        self._deadline = time.process_time() + MAX_SECONDS

    def spend(self, steps: float = 1, characters: int = 0) -> None:
        """Count work against the limits, and raise LimitPassed once one is passed."""
        self._steps += steps + characters / _CHARACTERS_PER_STEP
        if self._steps > MAX_STEPS:
            raise LimitPassed(f"takes over {MAX_STEPS:,} steps to follow")
        if time.process_time() > self._deadline:
            raise LimitPassed(f"takes over {MAX_SECONDS} s to follow")

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise LimitPassed(TOO_DEEP)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1


class Shell:
    """One shell process: its folder, variables, functions and open streams.

    cwd          Empty if unknown.
    variables    Each is a list, of one element unless it is an array. An empty list is unset.
    arguments    `$0`, `$1` and so on. One that is UNKNOWN may stand for any number.
    shadowed     The outer values of the running function's local variables.
    before_loop  In a loop over several items, the variables as they were before it.
    """

    def __init__(self, plan: CallPlan, cwd: str, scan: Scan) -> None:
        self.plan = plan
        self.scan = scan
        self.cwd = cwd
        self.variables: dict[str, list[str]] = {}
        self.exported: set[str] = set()
        self.arguments = [UNKNOWN]
        self.shadowed: dict[str, list[str] | None] = {}
        self.functions: dict[str, Node] = {}
        self.options: set[str] = set()
        self.folders: list[str] = []
        self.streams: dict[int, Stream] = {}
        self.before_loop: dict[str, list[str]] | None = None
        self.last_word = UNKNOWN
        self.on_exit = ""

    def fork(self) -> Shell:
        child = Shell(self.plan, self.cwd, self.scan)
        child.variables = dict(self.variables)
        child.exported = set(self.exported)
        child.arguments = self.arguments
        child.functions = dict(self.functions)
        child.options = set(self.options)
        child.folders = self.folders
        child.streams = dict(self.streams)
        child.before_loop = self.before_loop
        child.last_word = self.last_word
        self.scan.spend(0, len(self.variables) + len(self.functions))
        return child

    @property
    def knows_disk(self) -> bool:
        """Whether the plan holds every change to files that the line has made so far."""
        return not self.scan.may_have_written

    def knows_existence(self, path: str) -> bool:
        """Whether the plan can say if the path exists. A program may make a file, but rarely removes one."""
        return self.knows_disk or (self.plan.exists(path) and os.path.lexists(path))

    def stream(self, descriptor: int) -> Stream:
        return self.streams.get(descriptor) or Stream()

    def lookup(self, name: str) -> list[str] | None:
        """A variable's values, or None if it is not known to be set or unset."""
        if name in self.variables:
            return self.variables[name]
        if name == "PWD":
            return [self.cwd or UNKNOWN]
        if name == "_":
            return [self.last_word]
        if name == "HOME":
            return [expand_home("~")]
        return [" \t\n"] if name == "IFS" else None

    def environment(self) -> tuple[str, ...]:
        """Return `NAME=value` for each variable that the line has set for the programs that it starts."""
        names = sorted(name for name in self.exported if self.variables.get(name))
        return tuple(f"{name}={self.variables[name][0]}" for name in names)

    def assign(self, name: str, *values: str) -> None:
        self.variables[name] = list(values) if sum(map(len, values)) <= MAX_CHARACTERS else [UNKNOWN]

    def forget_loop_item(self) -> dict[str, list[str]]:
        """Make unknown the variables that the enclosing loop has set, and return their values."""
        if (outer := self.before_loop) is None:
            return {}
        item = {name: values for name, values in self.variables.items() if values != outer.get(name)}
        self.variables.update({name: [UNKNOWN] for name in item})
        return item

    def restore(self, saved: dict[str, list[str] | None]) -> None:
        for name, values in saved.items():
            if values is None:
                self.variables.pop(name, None)
            else:
                self.variables[name] = values

    def path(self, word: str, cwd: str | None = None) -> str | None:
        """The absolute path that a word names, if that can be known."""
        cwd = self.cwd if cwd is None else cwd
        if not word or len(word) > _LONGEST_PATH or not _is_file_name(word):
            return None
        if POWERSHELL in self.options:
            word = word.replace("\\", "/")
        if os.name == "nt" and word[0] == "/" and word[1:2].isalpha() and word[2:3] in ("/", ""):
            word = f"{word[1:2]}:/{word[3:]}"  # Git Bash spells C:/x as /c/x.
        if not (cwd or os.path.isabs(word)):
            return None
        if word[0] != "/" and ".." not in word and os.name != "nt":  # Most are so, and `join` is slow.
            return os.path.normpath(f"{cwd.rstrip('/')}/{word}")
        path, *after_dots = (os.path.join(cwd, word) + "/").split("/..")
        for rest in after_dots:
            # The parent of a link to a folder is the parent of its target.
            if rest[:1] in "/" and self.plan.is_link(os.path.normpath(path)):
                path = self.plan.real_path(path)
            path += "/.." + rest
        return os.path.normpath(path)

    def listing(self, folder: str) -> dict[str, str] | None:
        """Return a folder's names and their kinds, or None once the scan has listed MAX_ENTRIES."""
        if self.scan.entries_left <= 0:
            return None
        names = self.plan.listing(folder)
        self.scan.entries_left -= len(names) + 1
        return names

    def lose_track(self) -> None:
        """Note that the command at work may change files in ways that the scanner cannot work out."""
        self.scan.may_have_written = True
        self.check_afterwards()

    def check_afterwards(self) -> None:
        """Have the after-command gate look at what the command at work has changed."""
        action = self.scan.running or Action(RUN, self.cwd, commands=((UNKNOWN,),))
        if not self.plan.opaque or self.plan.opaque[-1] is not action:
            self.plan.opaque.append(action)


def _is_file_name(word: str) -> bool:
    try:
        return UNKNOWN not in word and "\0" not in word and (word.isascii() or bool(os.fsencode(word)))
    except UnicodeError:
        return False
