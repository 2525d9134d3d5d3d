"""Keeps a verdict from showing a remote caller what only this machine holds.

The scanner works out `$(cat FILE)` and wildcards from the disk, and a finding quotes the result.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache

from pathrule.errors import UserError
from pathrule.operations.activity.recording import is_remote
from pathrule.operations.workspace import Workspace
from pathrule.records.files import is_inside
from pathrule.runtime.actions import READ, UNKNOWN
from pathrule.runtime.git import GitError, git
from pathrule.runtime.overlay import Overlay
from pathrule.runtime.plan import Plan
from pathrule.runtime.shell.scanner import scan


def refuse_private_reads(workspace: Workspace, command: str) -> None:
    """Refuse a remote caller's command if its verdict rests on more than the files that git tracks."""
    if not command or not is_remote(workspace):
        return
    disk = _TrackedDisk(workspace.root)
    plan = _PlanOver(disk)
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


class _PlanOver(Plan):
    def __init__(self, disk: Overlay) -> None:
        super().__init__()
        self._disk = disk


class _TrackedDisk(Overlay):
    def __init__(self, root: str) -> None:
        super().__init__()
        self.was_left = False
        self._root = root
        self._is_shared = cache(self._is_tracked_or_missing)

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

    def _is_tracked_or_missing(self, path: str) -> bool:
        if not self.holds(path):
            return False
        if not os.path.isfile(path):
            return True
        try:
            return bool(git(self._root, "ls-files", "--", f":(literal){os.path.realpath(path)}"))
        except GitError:
            return False
