"""Keeps a verdict from showing a remote caller what only this machine holds.

The scanner works out `$(cat FILE)` and wildcards from the disk, and a finding quotes the result.
"""

from __future__ import annotations

import os

from pathrule.actions.action import READ
from pathrule.actions.plan import CallPlan
from pathrule.actions.shell.scanner import scan
from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.gates.confinement import ConfinedDisk
from pathrule.workspace import Workspace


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
