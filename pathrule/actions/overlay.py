"""The disk as a tool call would leave it: planned changes, laid over the real files."""

from __future__ import annotations

import os

from pathrule.actions.action import lazy_text
from pathrule.base.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Text

MISSING, FILE, FOLDER, LINK = "missing", "file", "folder", "link"
_MAX_LINK_HOPS = 40


class PlannedPath:
    """What is at a path.

    source    Where its content is on the real disk, if it is. For a link, the target.
    text      The content of a file that the call writes.
    children  For a folder, the nodes that differ from the source's.
    """

    __slots__ = ("children", "kind", "source", "text")

    def __init__(self, kind: str, source: str = "", text: Text | None = None) -> None:
        self.kind = kind
        self.source = source
        self.text = text
        self.children: dict[str, PlannedPath] = {}

    def child(self, name: str) -> PlannedPath:
        if name in self.children:
            return self.children[name]
        return _on_disk(os.path.join(self.source, name)) if self.source else PlannedPath(MISSING)

    def copy(self) -> PlannedPath:
        twin = PlannedPath(self.kind, self.source, self.text)
        twin.children = {name: child.copy() for name, child in self.children.items()}
        return twin


def _on_disk(path: str) -> PlannedPath:
    """Return what the real disk has at a path. A link counts as its target: the checks resolve links."""
    if os.path.isdir(path):
        return PlannedPath(FOLDER, path)
    return PlannedPath(FILE, path) if os.path.lexists(path) else PlannedPath(MISSING)


def _split(path: str) -> tuple[str, list[str]]:
    drive, rest = os.path.splitdrive(os.path.normpath(path))
    return drive + os.sep, [name for name in rest.split(os.sep) if name]


class Overlay:
    """The real disk with a call's planned changes on top.

    Methods take absolute paths. All but `resolve` take them with the planned links already resolved.
    """

    def __init__(self) -> None:
        self._roots: dict[str, PlannedPath] = {}
        self._has_links = False

    def get(self, path: str) -> PlannedPath:
        if not self._roots:
            return _on_disk(path)
        root, names = _split(path)
        node = self._roots.get(root) or PlannedPath(FOLDER, root)
        for depth, name in enumerate(names):
            if name not in node.children:
                return node.child(os.sep.join(names[depth:]))
            node = node.children[name]
        return node

    def put(self, path: str, node: PlannedPath) -> None:
        """Set what is at a path, making the folders above it."""
        root, names = _split(path)
        folder = self._roots.setdefault(root, PlannedPath(FOLDER, root))
        for name in names[:-1]:
            child = folder.child(name)
            folder.children[name] = child if child.kind == FOLDER else PlannedPath(FOLDER)
            folder = folder.children[name]
        if names:
            folder.children[names[-1]] = node
        self._has_links |= node.kind == LINK

    def resolve(self, path: str, *, last: bool = True) -> str:
        """The path with the links that the call makes followed; the final name only if `last`."""
        if not self._has_links:
            return path
        path, waiting = _split(path)
        hops = 0
        while waiting:
            parent, path = path, os.path.join(path, waiting.pop(0))
            node = self.get(path)
            if node.kind == LINK and (waiting or last) and hops < _MAX_LINK_HOPS:
                hops += 1
                path, waiting = _split(os.path.join(parent, node.source, *waiting))
        return path

    def text(self, path: str) -> Text:
        if not self._roots:
            return lazy_text(lambda: text_on_disk(path))
        node = self.get(path)
        return node.text or (lazy_text(lambda: text_on_disk(node.source)) if node.source else str)

    def listing(self, path: str) -> dict[str, str]:
        """The kind of each name in a folder, in the disk's order. Here a real link is a LINK."""
        node = self.get(path)
        kinds = {}
        try:
            with os.scandir(node.source) as found:
                for item in found:
                    kinds[item.name] = LINK if item.is_symlink() else FOLDER if item.is_dir() else FILE
        except (OSError, ValueError):
            pass
        for name, child in node.children.items():
            if not (kinds.get(name) == LINK and child.kind == FOLDER and child.source):
                kinds[name] = child.kind
        return {name: kind for name, kind in kinds.items() if kind != MISSING}
