"""What a gate hands to a check, and what it gets back."""

from __future__ import annotations

from pathrule.actions.action import CALL, RUN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pathrule.actions.action import Action, Command


class Subject:
    """Something that happens within a rule's scope. A check sees it if `trigger` is among its `triggers`.

    `path` is from the root of the work tree: a file, or the folder in which the thing happens.
    """

    trigger: str
    path: str

    def paths(self) -> list[str]:
        """All the paths that it is about."""
        return [self.path]


class FileChange(Subject):
    """A file is read, created, modified or deleted. Which of those is its `trigger`.

    texts         Gives the text before (None for a new file) and after, or None if there is none to judge.
                  UNKNOWN stands in the later text for each stretch that cannot be worked out.
    is_committed  Tells whether the file is in the commit that the change is measured from.
    commands      Those that may have made the change. None where nobody can tell, as in a diff.
    variables     Their `NAME=value` words.
    scopes        The rule's paths.
    moved_from    Where the file was, if that is in the rule's scope too.
    """

    scopes: tuple[str, ...] = ()
    moved_from = ""

    def __init__(
        self,
        trigger: str,
        path: str,
        texts: Callable[[], tuple[str | None, str] | None],
        is_committed: Callable[[], bool],
        commands: tuple[Command, ...] | None,
        variables: tuple[str, ...] = (),
    ) -> None:
        self.trigger = trigger
        self.path = path
        self.texts = texts
        self.is_committed = is_committed
        self.commands = commands
        self.variables = variables


class CommandRun(Subject):
    """A command is about to run.

    wrappers   The commands around it, inside out.
    variables  Its `NAME=value` words.
    branches   Gives the branches that it, or a command among its words, acts on; none if there is no telling.
    """

    trigger = RUN

    def __init__(self, path: str, run: Action, branches: Callable[[Command], list[str]]) -> None:
        self.path = path
        self.command, *self.wrappers = run.commands
        self.variables = run.variables
        self.branches = branches


class Message(Subject):
    """A commit message, a pull request's title or body, or a comment. Which of those is its `trigger`.

    name  What to call it: "the commit message".
    text  UNKNOWN stands for each stretch that cannot be read.
    """

    def __init__(self, trigger: str, path: str, name: str, text: str) -> None:
        self.trigger = trigger
        self.path = path
        self.name = name
        self.text = text


class ToolUse(Subject):
    """A tool is about to be called. `names` has the client's own name for it first, then its aliases."""

    trigger = CALL

    def __init__(self, path: str, names: tuple[str, ...]) -> None:
        self.path = path
        self.names = names


STOP = "stop"
BEFORE_WRITE = "before write"
BEFORE_RUN = "before run"
DIFF = "diff"
MOMENTS = (STOP, BEFORE_WRITE, BEFORE_RUN, DIFF)
"""The triggers of a Moment: a turn ends, a file is written, a command runs, or a whole diff is judged."""


class PastRun:
    """A command that the agent ran, with its own `NAME=value` words."""

    def __init__(self, command: Command, variables: tuple[str, ...], passed: bool) -> None:
        self.command = command
        self.variables = variables
        self.passed = passed


class SessionHistory:
    """What happened in a work tree before a moment. Paths are from its root. This one knows of nothing."""

    def runs_since(self, paths: list[str]) -> Iterable[PastRun]:
        """The runs that saw these files as they are now."""
        return ()

    def changed_on_branch(self) -> Iterable[str]:
        """The files that changed in the session or on its branch, in any scope."""
        return ()

    def files_read(self) -> Iterable[str]:
        """The files that the acting agent has read since its context began."""
        return ()

    def has_file(self, path: str) -> bool:
        return False


class Moment(Subject):
    """A point in a session by which something should have happened.

    action_text  What the agent is doing: "ending the turn".
    changed      Gives the files in the rule's scope that the session has changed.
    command      For BEFORE_RUN, with its `variables`.
    """

    command: Command = ()
    variables: tuple[str, ...] = ()

    def __init__(
        self,
        trigger: str,
        path: str,
        action_text: str,
        changed: Callable[[], list[str]],
        session: SessionHistory,
    ) -> None:
        self.trigger = trigger
        self.path = path
        self.action_text = action_text
        self.changed = changed
        self.session = session

    def paths(self) -> list[str]:
        return self.changed() or [self.path]


class Evidence:
    """One way in which a subject fails a check.

    action_text  Worded to stand before "breaks rule": "deleting gen/api.ts".
    line         Of the file; 0 where it is about no one line.
    """

    def __init__(self, action_text: str, line: int = 0) -> None:
        self.action_text = action_text
        self.line = line


class Undecided(Exception):
    """A check could not be judged. The user is told: "the `part` of rule ID `cause`. `remedy` in FILE"."""

    def __init__(self, part: str, cause: str, remedy: str) -> None:
        self.part = part
        self.cause = cause
        self.remedy = remedy
