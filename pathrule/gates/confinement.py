"""Limits what the shell scanner sees of the disk, for rules' examples and for remote callers.

The scanner works out `$(cat FILE)` and wildcards from the disk, and a violation quotes the result.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache

from pathrule.actions.action import READ
from pathrule.actions.overlay import Overlay
from pathrule.actions.plan import CallPlan
from pathrule.actions.shell.scanner import scan
from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.base.text import UNKNOWN
from pathrule.records.files import is_inside
from pathrule.workspace import Workspace


class ConfinedDisk(Overlay):
    """Shows only the files within `root` that `is_shared` accepts. `was_left`: a command asked for more."""

    def __init__(self, root: str, is_shared: Callable[[str], bool] = lambda path: True) -> None:
        super().__init__()
        self.was_left = False
        self._root = root
        self._is_shared = cache(lambda path: self.holds(path) and is_shared(path))

    def holds(self, path: str) -> bool:
        if path == os.devnull:
            return True
        return "\0" not in path and is_inside(path, self._root)

    def text(self, path: str) -> Callable[[], str]:
        entry, text = self.get(path), super().text(path)
        if entry.text:
            return text
        source = entry.source or path

        def shared_text() -> str:
            if self._is_shared(source):
                return text()
            self.was_left = True
            return UNKNOWN

        return shared_text

    def listing(self, path: str) -> dict[str, str]:
        if self.holds(self.get(path).source or path):
            return super().listing(path)
        self.was_left = True
        return {}


def refuse_private_reads(workspace: Workspace, command: str) -> None:
    """Refuse a remote caller's command if its verdict rests on more than the files that git tracks."""
    if not command or not workspace.is_remote:
        return
    disk = ConfinedDisk(workspace.root, lambda path: _is_tracked_or_missing(workspace.root, path))
    plan = CallPlan(disk)
    scan(plan, command, workspace.cwd)
    for action in plan.actions:
        action.text()  # A text check would work it out.
        # An archive's members are read past the overlay.
        if action.operation == READ and not plan.is_written(action.path) and not disk.holds(action.path):
            disk.was_left = True
    if disk.was_left:
        raise UserError(
            "over HTTP, a command can be checked only against files that git tracks in this repository, "
            "and this one depends on another; check the path with an operation instead"
        )


def _is_tracked_or_missing(root: str, path: str) -> bool:
    try:
        return not os.path.isfile(path) or bool(
            git(root, "ls-files", "--", f":(literal){os.path.realpath(path)}")
        )
    except GitError:
        return False
