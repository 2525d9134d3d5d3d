"""A picture of the disk that shows the shell scanner one folder and nothing else."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache

from pathrule.actions.overlay import Overlay
from pathrule.base.text import UNKNOWN
from pathrule.records.files import is_inside


class ConfinedDisk(Overlay):
    """`was_left` tells whether a command asked for more. Within the root, `is_shared` can keep files back."""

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
