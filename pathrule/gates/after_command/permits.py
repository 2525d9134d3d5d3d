"""Tells which changes are the permitted work of another call, so that agents can share a checkout.

A call that was let through to change guarded files leaves a permit, with each file's fingerprints before
and after. A command that is still running has only its snapshot to show.
"""

from __future__ import annotations

import marshal
import os
import time

from pathrule.actions.action import DELETE
from pathrule.base.contents import on_disk
from pathrule.base.locks import write_private
from pathrule.base.places import digest, state_folder
from pathrule.base.request import time_left
from pathrule.base.text import UNKNOWN
from pathrule.gates.after_command.copies import content_of
from pathrule.gates.after_command.refs import read_from
from pathrule.gates.reports import NO_FILE, fingerprint, text_fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.events import Event
    from pathrule.gates.after_command.background import Run
    from pathrule.gates.after_command.stored import Snapshot, TreeState
    from pathrule.gates.differences import Difference
    from pathrule.gates.judge import Judge

    Permit = tuple[int, int, tuple[str, str], dict[str, tuple[str, str]]]
    """When the call started and ended, its context, and each file's fingerprints before and after."""

_ANY = "any"
"""The fingerprint of a text that cannot be worked out before the write."""
_UNKNOWN_END = 0
"""A file tool writes once the user has approved it, and no hook follows."""
_LASTS_NS = 3600 * 10**9


def permit_changes(snapshot: Snapshot, differences: list[Difference]) -> None:
    """Leave a permit for what a finished command changed in one work tree."""
    files = {
        each.place.path: (fingerprint(each.before), fingerprint(each.after))
        for each in differences
        if time_left() > 0
    }
    _save(
        differences[0].place.tree.root, (snapshot["started_ns"], time.time_ns(), snapshot["context"], files)
    )


def permit_write(event: Event, place: RepoPath, action: Action) -> None:
    """Leave a permit for a file tool's write that breaks a rule, but goes ahead or is put to the user."""
    text = action.text()
    after = NO_FILE if action.operation == DELETE else _ANY if UNKNOWN in text else text_fingerprint(text)
    files = {place.path: (fingerprint(on_disk(place.absolute)), after)}
    _save(place.tree.root, (time.time_ns(), _UNKNOWN_END, (event.session, event.agent), files))


class OtherWriters:
    """The other calls that were at work in a work tree while one command ran."""

    def __init__(self, snapshot: Snapshot, state: TreeState, judge: Judge) -> None:
        from pathrule.gates.after_command.background import open_runs

        self._started_ns, self._judge = snapshot["started_ns"], judge
        self._looked_ns = time.time_ns()
        # A command leaves its permit before its snapshot goes, so this order misses none.
        self._runs: list[Run] = open_runs(snapshot, state)
        self._permits = sorted(
            permit
            for file in _permit_files(state["root"])
            if (permit := _read(file)) and _overlaps(permit, snapshot)
        )

    def made(self, difference: Difference) -> bool:
        """Whether their permitted changes, one after the other, lead from `before` to `after`."""
        path = difference.place.path
        permits = [permit for permit in self._permits if path in permit[3]]
        runs = [run for run in self._runs if self._may_write(run, difference)]
        if not (permits or runs):
            return False
        reached, until_ns = {fingerprint(difference.before)}, self._started_ns
        for started_ns, ended_ns, _, files in permits:
            before, after = files[path]
            if before in reached or started_ns <= until_ns:
                reached.add(after)
                until_ns = max(until_ns, ended_ns)
        if until_ns >= self._looked_ns or not reached.isdisjoint((_ANY, fingerprint(difference.after))):
            return True
        return any(
            run.started_ns <= until_ns
            or path not in run.files
            or fingerprint(content_of(run.files[path])) in reached
            for run in runs
        )

    def _may_write(self, run: Run, difference: Difference) -> bool:
        """Whether the change is one that only this run's commands, or its user's approval, allow."""
        by_anyone = self._judge.by_path(difference.change(()))
        by_the_run = self._judge.by_path(difference.change(run.commands))
        is_told = any(path == difference.place.path for _, path in run.told)
        return (is_told or (bool(by_anyone) and not by_the_run)) and run.is_at_work()


def _overlaps(permit: Permit, snapshot: Snapshot) -> bool:
    """Whether the call may have written while the command ran."""
    started_ns, ended_ns, context, files = permit
    if max(started_ns, ended_ns) >= snapshot["started_ns"]:
        return True
    # An agent's own earlier write is over, or was refused. Another's may have waited for approval.
    is_known = all(after != _ANY for _, after in files.values())
    return ended_ns == _UNKNOWN_END and context != snapshot["context"] and is_known


def _folder() -> str:
    return os.path.join(state_folder(), "permits")


def _permit_files(root: str) -> list[str]:
    """The work tree's permits. Those that are too old to matter are deleted."""
    files, folder, prefix = [], _folder(), digest(root)
    try:
        for name in os.listdir(folder):
            if name.startswith(prefix) and time.time_ns() - int(name.split("-")[1]) < _LASTS_NS:
                files.append(os.path.join(folder, name))
            elif name.startswith(prefix):
                os.unlink(os.path.join(folder, name))
    except (OSError, ValueError, IndexError):
        pass
    return files


def _save(root: str, permit: Permit) -> None:
    file = os.path.join(_folder(), f"{digest(root)}-{time.time_ns()}-{os.getpid()}")
    try:
        write_private(file, marshal.dumps(permit))
    except OSError:
        pass  # Another agent may then be told of a change that was not its own, which its report allows for.


def _read(file: str) -> Permit | None:
    try:
        started_ns, ended_ns, context, files = marshal.loads(read_from(file))
    except (EOFError, ValueError, TypeError):
        return None
    return started_ns, ended_ns, context, files
