"""The commands that may be at work beside the one that is judged: other agents', and those in the background.

No hook says when a background command ends, or that the user refused a command. So one counts as at work
while its process is there, and for a minute from its start.
"""

from __future__ import annotations

import marshal
import os
import time

from pathrule.base.locks import write_private
from pathrule.base.places import pending_folder
from pathrule.gates.after_command.blame import Blame
from pathrule.gates.after_command.processes import is_running
from pathrule.gates.after_command.refs import read_from
from pathrule.gates.after_command.stored import ENDED, SNAPSHOT_FORMAT, background_folder, read_snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from pathrule.actions.action import Command
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTree
    from pathrule.gates.after_command.stored import Noted, Snapshot, TreeState

    Stored = tuple[int, list[Command], tuple[Command, ...], dict[str, Noted]]
    """A background run's start, its exempt commands, those with the ones that they call, and its files."""

GRACE_NS = 60 * 10**9


class Run:
    """A command line that has not been seen to end.

    commands  Its commands, with those that its scripts and recipes call.
    files     The uncommitted files as they were when it started.
    told      The rule and path of what it was warned of, or what the user was asked.
    """

    def __init__(
        self,
        started_ns: int,
        commands: tuple[Command, ...],
        files: dict[str, Noted],
        told: Sequence[tuple[str, str]] = (),
        is_at_work: Callable[[], bool] = lambda: True,
    ) -> None:
        self.started_ns, self.commands, self.files, self.told = started_ns, commands, files, told
        self._ask, self._answer = is_at_work, list[bool]()

    def is_at_work(self) -> bool:
        self._answer = self._answer or [self._ask()]
        return self._answer[0]


def open_runs(snapshot: Snapshot, state: TreeState) -> list[Run]:
    """The other command lines in this work tree that may have run beside the snapshot's."""
    runs = [Run(0, tuple(state["beside"]), {}), *_pending_runs(snapshot, state["root"])]
    for _, (started_ns, _, commands, files) in _stored_runs(state["root"]):
        if started_ns > snapshot["started_ns"]:
            runs.append(Run(started_ns, commands, files))
    return runs


def note_background_run(snapshot: Snapshot, state: TreeState, tree: WorkTree) -> None:
    """Remember a line's commands that some rule exempts, if they may go on after the call."""
    rules = [rule for rule in tree.checking_below(()) if rule.guards_files]
    exempt = [each for each in snapshot["commands"] if _exempts(rules, _with_inner(snapshot, [each]))]
    if exempt and (snapshot["in_background"] or is_running(exempt, tree.root)):
        run: Stored = snapshot["started_ns"], exempt, _with_inner(snapshot, exempt), state["files"]
        file = os.path.join(background_folder(tree.root), f"{snapshot['started_ns']}-{os.getpid()}")
        try:
            write_private(file, marshal.dumps((SNAPSHOT_FORMAT, run)))
        except OSError:
            pass  # The next snapshot fails too, and says so.


class BackgroundRuns:
    """A work tree's background runs, just before a snapshot. Make it before the files are looked at."""

    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._runs = [(file, run, is_running(run[1], tree.root)) for file, run in _stored_runs(tree.root)]

    def still_at_work(self, now: dict[str, Noted]) -> list[Command]:
        """The commands of those that may yet write. One that has written and has no process is forgotten."""
        at_work: list[Command] = []
        for file, (started_ns, _, commands, files), has_process in self._runs:
            is_young = time.time_ns() - started_ns < GRACE_NS
            if has_process or (is_young and not self._has_written(commands, files, now)):
                at_work += commands
            else:
                _remove(os.unlink, file)
        if not at_work:
            _remove(os.rmdir, background_folder(self._tree.root))
        return at_work

    def _has_written(
        self, commands: tuple[Command, ...], then: dict[str, Noted], now: dict[str, Noted]
    ) -> bool:
        changed = (
            path for path in then.keys() | now.keys() if then.get(path, ())[:1] != now.get(path, ())[:1]
        )
        return any(_exempts(self._tree.covering(self._tree.cache.parts(path)), commands) for path in changed)


def _pending_runs(own: Snapshot, root: str) -> Iterator[Run]:
    """The commands whose after-command gate has not finished."""
    for file in _files_in(pending_folder()):
        if "." in os.path.basename(file):
            continue
        other = read_snapshot(file) or read_snapshot(file := file + ENDED)
        if other and other["monotonic_ns"] != own["monotonic_ns"]:
            for state in other["trees"]:
                if state["root"] == root:
                    commands = _with_inner(other, other["commands"])
                    asks = _at_work(other, file, root, is_own=other["context"] == own["context"])
                    yield Run(other["started_ns"], commands, state["files"], other["told"], asks)


def _at_work(other: Snapshot, file: str, root: str, *, is_own: bool) -> Callable[[], bool]:
    def ask() -> bool:
        if is_running(other["commands"], root):
            return True
        try:
            is_young = time.time_ns() - os.stat(file).st_ctime_ns < GRACE_NS
        except OSError:
            return True  # It has ended just now.
        # An agent that goes on to another command may have been refused the first.
        return is_young and (file.endswith(ENDED) or not is_own)

    return ask


def _with_inner(snapshot: Snapshot, commands: list[Command]) -> tuple[Command, ...]:
    """Some of a line's commands, with those that their scripts and recipes call."""
    steps = [step for step in snapshot["opaque"] if step[1] and step[1][0] in commands]
    return Blame(commands, steps, []).commands


def _exempts(rules: list[CachedRecord], commands: tuple[Command, ...]) -> bool:
    patterns = [pattern for rule in rules for check in rule.checks for pattern in check.exempt_commands]
    return any(pattern.matches(command) for pattern in patterns for command in commands)


def _stored_runs(root: str) -> Iterator[tuple[str, Stored]]:
    for file in _files_in(background_folder(root)):
        try:
            its_format, run = marshal.loads(read_from(file))
        except (EOFError, ValueError, TypeError):
            continue
        if its_format == SNAPSHOT_FORMAT:
            yield file, run


def _files_in(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []


def _remove(remove: Callable[[str], None], path: str) -> None:
    try:
        remove(path)
    except OSError:
        pass
