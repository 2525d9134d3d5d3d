"""Remembers dismissed findings and rejected drafts, in one file each, so that branches merge cleanly."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import tomlkit

from pathrule.base.errors import UserError
from pathrule.base.places import STORE, data_folder
from pathrule.records.files import is_inside, write_atomically
from pathrule.workspace import Workspace

_FOLDER = "dismissed"


class Dismissible(Protocol):
    """Something that a person can put away."""

    @property
    def id(self) -> str: ...

    @property
    def shared(self) -> bool: ...


@dataclass(frozen=True)
class Rejection:
    """The refusal of any drafted rule for the directive that has this key."""

    key: str
    shared: bool

    @property
    def id(self) -> str:
        return f"directive-{self.key}"


class Dismissals:
    """The dismissals: the team's in the store, and the others in the user's data folder."""

    def __init__(self, workspace: Workspace) -> None:
        self._store = os.path.join(workspace.root, STORE)
        self._root = workspace.root
        self._own = os.path.join(data_folder(), _FOLDER, workspace.key)

    def __contains__(self, item: Dismissible) -> bool:
        return os.path.lexists(self.file_of(item))

    def file_of(self, item: Dismissible) -> str:
        folder = os.path.join(self._store, _FOLDER) if item.shared else self._own
        return os.path.join(folder, f"{item.id}.toml")

    def add(self, item: Dismissible, what: str, **about: object) -> None:
        """Dismiss an item. `what` and `about` describe it to whoever opens the file.

        Who and when is left to git, so that two people who dismiss one item write the same file.
        """
        text = f"# {what}. Delete this file to see it again.\n{tomlkit.dumps(about)}"
        write_atomically(self._writable(item), text.encode())

    def remove(self, item: Dismissible) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._writable(item))

    def _writable(self, item: Dismissible) -> str:
        file = self.file_of(item)
        if item.shared and not (is_inside(file, self._store) and is_inside(self._store, self._root)):
            raise UserError(f"a link takes {file} out of the store; replace the link with a folder")
        return file
