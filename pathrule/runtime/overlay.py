"""The disk as a tool call would leave it: planned changes, laid over the real files."""

from __future__ import annotations

import os

from pathrule.runtime.actions import UNKNOWN
from pathrule.runtime.text import MAX_TEXT_BYTES, text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.actions import Text

MISSING, FILE, FOLDER, LINK = "missing", "file", "folder", "link"
_MAX_LINK_HOPS = 40
_PART_COST = 500
"""Each part counts as this many characters, so that even empty ones are limited."""


def derived(work: Text) -> Text:
    """A text that is worked out at most once, and is UNKNOWN if it grows too long or too deep."""
    done: list[str] = []

    def text() -> str:
        if not done:
            try:
                result = work()
            except RecursionError:
                result = UNKNOWN
            done.append(result if len(result) <= MAX_TEXT_BYTES else UNKNOWN)
        return done[0]

    return text


class Joined:
    """Texts one after another. A file appended to a thousand times keeps no thousand copies of itself."""

    def __init__(self, parts: list[Text]) -> None:
        self._parts = parts

    def __call__(self) -> str:
        pieces, size = [], 0
        waiting = self._parts[::-1]
        while waiting:
            part = waiting.pop()
            if isinstance(part, Joined):
                waiting += reversed(part._parts)
            else:
                pieces.append(part())
                size += len(pieces[-1])
            size += _PART_COST
            if size > MAX_TEXT_BYTES:
                return UNKNOWN
        return "".join(pieces)


class Entry:
    """What is at a path.

    source    Where its content is on the real disk, if it is. For a link, the target.
    text      The content of a file that the call writes.
    children  For a folder, the entries that differ from the source's.
    """

    __slots__ = ("children", "kind", "source", "text")

    def __init__(self, kind: str, source: str = "", text: Text | None = None) -> None:
        self.kind = kind
        self.source = source
        self.text = text
        self.children: dict[str, Entry] = {}

    def child(self, name: str) -> Entry:
        if name in self.children:
            return self.children[name]
        return _on_disk(os.path.join(self.source, name)) if self.source else Entry(MISSING)

    def copy(self) -> Entry:
        twin = Entry(self.kind, self.source, self.text)
        twin.children = {name: child.copy() for name, child in self.children.items()}
        return twin


def _on_disk(path: str) -> Entry:
    """A real link counts as what it leads to: the checks resolve those themselves."""
    if os.path.isdir(path):
        return Entry(FOLDER, path)
    return Entry(FILE, path) if os.path.lexists(path) else Entry(MISSING)


def _split(path: str) -> tuple[str, list[str]]:
    drive, rest = os.path.splitdrive(os.path.normpath(path))
    return drive + os.sep, [name for name in rest.split(os.sep) if name]


class Overlay:
    """Takes absolute paths. All but `resolve` take them with the planned links already resolved."""

    def __init__(self) -> None:
        self._roots: dict[str, Entry] = {}
        self._has_links = False

    def get(self, path: str) -> Entry:
        if not self._roots:
            return _on_disk(path)
        root, names = _split(path)
        entry = self._roots.get(root) or Entry(FOLDER, root)
        for depth, name in enumerate(names):
            if name not in entry.children:
                return entry.child(os.sep.join(names[depth:]))
            entry = entry.children[name]
        return entry

    def put(self, path: str, entry: Entry) -> None:
        """Set what is at a path, making the folders above it."""
        root, names = _split(path)
        folder = self._roots.setdefault(root, Entry(FOLDER, root))
        for name in names[:-1]:
            child = folder.child(name)
            folder.children[name] = child if child.kind == FOLDER else Entry(FOLDER)
            folder = folder.children[name]
        if names:
            folder.children[names[-1]] = entry
        self._has_links |= entry.kind == LINK

    def resolve(self, path: str, *, last: bool = True) -> str:
        """The path with the links that the call makes followed; the final name only if `last`."""
        if not self._has_links:
            return path
        path, waiting = _split(path)
        hops = 0
        while waiting:
            parent, path = path, os.path.join(path, waiting.pop(0))
            entry = self.get(path)
            if entry.kind == LINK and (waiting or last) and hops < _MAX_LINK_HOPS:
                hops += 1
                path, waiting = _split(os.path.join(parent, entry.source, *waiting))
        return path

    def text(self, path: str) -> Text:
        entry = self.get(path)
        return entry.text or (derived(lambda: text_on_disk(entry.source)) if entry.source else str)

    def listing(self, path: str) -> dict[str, str]:
        """The kind of each name in a folder, in the disk's order. Here a real link is a LINK."""
        entry = self.get(path)
        kinds = {}
        try:
            with os.scandir(entry.source) as found:
                for item in found:
                    kinds[item.name] = LINK if item.is_symlink() else FOLDER if item.is_dir() else FILE
        except (OSError, ValueError):
            pass
        for name, child in entry.children.items():
            if not (kinds.get(name) == LINK and child.kind == FOLDER and child.source):
                kinds[name] = child.kind
        return {name: kind for name, kind in kinds.items() if kind != MISSING}
