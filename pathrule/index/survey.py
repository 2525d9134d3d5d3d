"""Looks at a work tree's record files without reading them."""

from __future__ import annotations

import os
import time

from pathrule.base.places import STORE, git_folder
from pathrule.base.stamps import ABSENT, UNSETTLED, settled_stamp, stamp_of, stat_fingerprint
from pathrule.records.config import config_file, read_config
from pathrule.records.layout import FOLDERS, RecordFile, layer_folders, scan
from pathrule.records.model import Problem, RecordType

_GIT_TIMEOUT = 1.0


class Survey:
    """The config, and a list of the record files with their stamps.

    Every stamp is taken before its file is read, so a change in between shows at the next call.
    """

    def __init__(self, root: str, only: RecordType | None = None) -> None:
        now = time.time_ns()
        self.root = root
        self.only = only
        self.watched = {config_file(root): _stamp(config_file(root), now)}
        self.config, self.problems = read_config(root)
        self.layer_folders = layer_folders(root, self.config.workspace_id)
        self.ignores_case = _ignores_case(root)
        self.files: dict[str, RecordFile] = {}
        self._rule_stamps: dict[str, int] = {}
        for layer_folder in self.layer_folders:
            listing = scan(layer_folder, only)
            self.problems += listing.problems
            self.watched |= {folder: settled_stamp(status, now) for folder, status in listing.folders.items()}
            self._rule_stamps |= {
                folder: stamp_of(status) if status else ABSENT
                for folder, status in listing.folders.items()
                if folder == layer_folder.folder
                or folder.startswith(os.path.join(layer_folder.folder, FOLDERS["rule"]))
            }
            self._rule_stamps |= {file.path: file.stamp for file in listing.files if file.type == "rule"}
            self.files |= {file.path: file for file in listing.files}

    @classmethod
    def when_git_is_done(cls, root: str, only: RecordType | None = None) -> Survey:
        deadline = time.monotonic() + _GIT_TIMEOUT
        while git_is_busy(root) and time.monotonic() < deadline:
            time.sleep(0.005)
        return cls(root, only)

    def rules_stood_still(self) -> bool:
        """Whether the rules are still as the survey saw them, and git is not in the midst of anything."""
        return not git_is_busy(self.root) and self._rules_are_unchanged() and not git_is_busy(self.root)

    def _rules_are_unchanged(self) -> bool:
        if any(stat_fingerprint(path) != was for path, was in self._rule_stamps.items()):
            return False
        # A file can go and come back within one tick of the clock, and leave its folder's stamp as it was.
        is_recent = any(self.watched.get(path) == UNSETTLED for path in self._rule_stamps)
        found = (
            file
            for layer_folder in self.layer_folders
            if is_recent
            for file in scan(layer_folder, "rule").files
        )
        return all(file.path in self.files for file in found)

    def shown(self, problem: Problem) -> str:
        return str(problem).replace(os.path.join(self.root, ""), "")


def git_is_busy(root: str) -> bool:
    """Whether git has just locked the index.

    An older lock is a commit's that waits for its message, or was left by a crash.
    """
    try:
        return abs(time.time() - os.path.getmtime(os.path.join(git_folder(root) or root, "index.lock"))) < 2
    except OSError:
        return False


def stamp_to_keep(file: RecordFile) -> int:
    """Return the stamp to store for a file: UNSETTLED if it could still change unnoticed."""
    return file.stamp if file.is_settled else UNSETTLED


def _stamp(path: str, now: int) -> int:
    try:
        return settled_stamp(os.stat(path), now)
    except OSError:
        return ABSENT


def _ignores_case(root: str) -> bool:
    for name in (STORE, ".git"):
        try:
            return os.path.samefile(os.path.join(root, name), os.path.join(root, name.upper()))
        except OSError:
            continue
    return False
