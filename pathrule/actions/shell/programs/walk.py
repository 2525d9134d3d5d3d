"""A bounded walk over the planned disk, for `find` and `grep -r`."""

from __future__ import annotations

import os

from pathrule.actions.overlay import FILE, FOLDER, LINK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.shell.simple_command import SimpleCommand

_TOO_LARGE = (".git", "node_modules", ".venv", "venv", ".tox", ".mypy_cache")


class WalkedPath:
    """One entry. `word` spells it as the program would. Setting `pruned` keeps the walk out of it."""

    __slots__ = ("depth", "kind", "name", "path", "pruned", "word")

    def __init__(self, word: str, path: str, name: str, kind: str, depth: int) -> None:
        self.word = word
        self.path = path
        self.name = name
        self.kind = kind
        self.depth = depth
        self.pruned = False


class Walk:
    """Lists the paths below a folder. `complete` turns false when some may have been left out."""

    def __init__(self, call: SimpleCommand, *, follows_roots: bool) -> None:
        self._call = call
        self._follows_roots = follows_roots
        self.complete = call.shell.knows_disk

    def below(self, word: str) -> Iterator[WalkedPath]:
        plan = self._call.plan
        if not (path := self._call.path(word)):
            self.complete = False
        if not (path and plan.exists(path)):
            return
        is_link = plan.is_link(path) and not (self._follows_roots or word.endswith(("/", ".")))
        kind = LINK if is_link else FOLDER if plan.is_folder(path) else FILE
        waiting = [WalkedPath(word, path, os.path.basename(word.rstrip("/")), kind, 0)]
        while waiting:
            yield (found := waiting.pop())
            if found.kind == FOLDER and not found.pruned:
                waiting += reversed(self._children(found))

    def _children(self, folder: WalkedPath) -> list[WalkedPath]:
        names = None if folder.depth and folder.name in _TOO_LARGE else self._call.shell.listing(folder.path)
        if names is None:
            self.complete = False
            return []
        word, path = folder.word.removesuffix("/") + "/", os.path.join(folder.path, "")
        return [
            WalkedPath(word + name, path + name, name, kind, folder.depth + 1) for name, kind in names.items()
        ]
