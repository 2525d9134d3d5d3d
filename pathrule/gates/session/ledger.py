"""What one session, with its subagents, has changed, run and read in each work tree."""

from __future__ import annotations

import os

from pathrule.base.contents import on_disk
from pathrule.base.locks import LockedState
from pathrule.base.stamps import ABSENT, UNSETTLED, settled_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from pathrule.actions.action import Command
    from pathrule.base.contents import Content

    RunKey = tuple[Command, tuple[str, ...]]
    """A command, and its own variables."""
    StartedRun = tuple[str, RunKey, bool, bool, tuple[str, ...]]
    """The root and the key of a run; whether its status is hidden; whether it waits for other commands to
    pass; and the files that its line writes after it."""

_FORMAT = 3
_LOCK_SECONDS = 2.0
_MOST_RUNS = 300
_MOST_VERSIONS = 100
_MOST_STARTED = 50
_BEFORE_THE_SESSION = -1


def version_of(content: Content | None) -> str:
    """Equal for equal content, where that can be told; "" for no file."""
    return "" if content is None else f"{content.size} {content.hash()}"


class TreeLedger:
    """One work tree's part. Time is counted in ticks: one passes whenever a run or a turn ends.

    versions  For each file that the session touched, what it held from which tick on.
    stamps    Tell, without reading a file, that it still holds its latest version.
    runs      For each command and outcome: the tick of its latest run, and the files written after it.
    reads     The files that each agent has read since its context began. The main agent is "".
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self.tick = 0
        self.turn_began = _BEFORE_THE_SESSION
        self.first_commit = ""
        self.versions: dict[str, list[tuple[int, str]]] = {}
        self.stamps: dict[str, int] = {}
        self.runs: dict[tuple[RunKey, bool], tuple[int, tuple[str, ...]]] = {}
        self.reads: dict[str, set[str]] = {}

    def touch(self, path: str, before: Content | None) -> None:
        """Follow a file from now on. `before` is what it held before the session changed it."""
        if path not in self.versions:
            self.versions[path] = [(_BEFORE_THE_SESSION, version_of(before))]

    def look(self) -> None:
        """Note what each touched file holds now."""
        for path, versions in self.versions.items():
            file = os.path.join(self.root, path)
            try:
                stamp = settled_stamp(os.lstat(file), 0)
            except OSError:
                stamp = ABSENT
            if stamp == UNSETTLED or stamp != self.stamps.get(path):
                self.stamps[path] = stamp
                if (version := version_of(on_disk(file))) != versions[-1][1]:
                    versions.append((self.tick, version))
                    del versions[1:-_MOST_VERSIONS]

    def changed_since(self, tick: int = _BEFORE_THE_SESSION, among: Iterable[str] | None = None) -> list[str]:
        """The files that differ from what they held at the end of that tick, as of the latest `look`."""
        return [
            path
            for path in (self.versions if among is None else among)
            if (versions := self.versions.get(path))
            and versions[-1][1] != next(version for since, version in reversed(versions) if since <= tick)
        ]

    def add_run(self, key: RunKey, passed: bool, written_after: tuple[str, ...]) -> None:
        self.runs.pop((key, passed), None)
        if not passed:  # A later failure outweighs a pass.
            self.runs.pop((key, True), None)
        self.runs[key, passed] = self.tick, written_after
        _keep_latest(self.runs, _MOST_RUNS)

    def next_turn(self) -> list[str]:
        """Begin a turn, and return the files that changed in the one before."""
        self.look()
        changed = self.changed_since(self.turn_began)
        self.turn_began = self.tick
        self.tick += 1
        return changed


class Ledger:
    """A session's ledger.

    started    The runs of each call that has not ended yet.
    returns    How often the stop gate has sent the agent back in this turn.
    last_stop  Names the latest event if it was a stop, which a second registration must not judge again.
    """

    def __init__(self) -> None:
        self.trees: dict[str, TreeLedger] = {}
        self.started: dict[str, list[StartedRun]] = {}
        self.returns = 0
        self.last_stop = ""

    def at(self, root: str) -> TreeLedger:
        return self.trees.get(root) or self.trees.setdefault(root, TreeLedger(root))

    def start(self, call: str, runs: list[StartedRun]) -> None:
        self.started[call] = runs
        _keep_latest(self.started, _MOST_STARTED)


def _keep_latest(items: dict[Any, Any], most: int) -> None:
    for key in list(items)[:-most]:
        del items[key]


class LedgerFile:
    """`with LedgerFile(path) as ledger:` holds the file locked, and saves it afterwards. Raises OSError."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._ledger = Ledger()

    def __enter__(self) -> Ledger:
        self._file = LockedState(self._path, _FORMAT, _LOCK_SECONDS)
        vars(self._ledger).update(self._file.fields, trees={})
        for root, fields in self._file.fields.get("trees", {}).items():
            vars(self._ledger.at(root)).update(fields)
        return self._ledger

    def __exit__(self, fault: object, *exception: object) -> None:
        try:
            if not fault:
                trees = {root: vars(tree) for root, tree in self._ledger.trees.items()}
                self._file.save({**vars(self._ledger), "trees": trees})
        finally:
            self._file.close()
