"""Remembers dismissed findings, in one file each, so that branches merge without conflict."""

from __future__ import annotations

import os
from contextlib import suppress

import tomlkit

from pathrule.base.errors import UserError
from pathrule.base.places import STORE, data_folder
from pathrule.records.files import is_inside, write_atomically
from pathrule.review.item import ReviewItem
from pathrule.workspace import Workspace

_FOLDER = "dismissed"
_HEADING = "# A finding of `pathrule review` that was dismissed. Delete this file to see it again.\n"


class Dismissals:
    """The dismissed findings: the team's in the store, and the others in the user's data folder."""

    def __init__(self, workspace: Workspace) -> None:
        self._store = os.path.join(workspace.root, STORE)
        self._root = workspace.root
        self._own = os.path.join(data_folder(), _FOLDER, workspace.key)

    def __contains__(self, item: ReviewItem) -> bool:
        return os.path.lexists(self.file_of(item))

    def file_of(self, item: ReviewItem) -> str:
        folder = os.path.join(self._store, _FOLDER) if item.shared else self._own
        return os.path.join(folder, f"{item.id}.toml")

    def add(self, item: ReviewItem) -> None:
        """Dismiss a finding.

        Who and when is left to git, so that two people who dismiss one finding write the same file.
        """
        about = {"kind": item.kind, "records": sorted(entry.id for entry in item.entries)}
        write_atomically(self._writable(item), (_HEADING + tomlkit.dumps(about)).encode())

    def remove(self, item: ReviewItem) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._writable(item))

    def _writable(self, item: ReviewItem) -> str:
        file = self.file_of(item)
        if item.shared and not (is_inside(file, self._store) and is_inside(self._store, self._root)):
            raise UserError(f"a link takes {file} out of the store; replace the link with a folder")
        return file
