"""Tells which records a client already has from the instruction files it loads. In doubt, it has none."""

from __future__ import annotations

import os

from pathrule.runtime.places import find_root
from pathrule.runtime.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.clients.translation import StartFiles
    from pathrule.runtime.entry import Entry


class Loaded:
    """What a client loaded when it started in the folder `launched`."""

    def __init__(self, start_files: StartFiles, launched: str) -> None:
        self._start_files = start_files
        self._launched = os.path.realpath(launched)
        self._root = find_root(self._launched) or self._launched
        self._files = self._found(start_files.choices) or self._found(((start_files.fallback,),))
        self._texts: dict[str, str] = {}

    def holds(self, entry: Entry) -> bool:
        if not entry.copied_from or os.path.realpath(entry.cache.root) != self._root:
            return False
        # People trim an instruction file after importing it, so the record's lines must still be there.
        lines = [line.lstrip("#").strip() for line in entry.body.splitlines()]
        texts = (self._text(source) for source in entry.copied_from)
        return any(text and all(line in text for line in lines) for text in texts)

    def _found(self, choices: tuple[tuple[str, ...], ...]) -> list[str]:
        folders = [self._launched]
        while len(folders[0]) > len(self._root):
            folders.insert(0, os.path.dirname(folders[0]))
        places = ([os.path.join(folder, name) for name in names] for folder in folders for names in choices)
        return [file for files in places if (file := next(filter(os.path.isfile, files), ""))]

    def _text(self, source: str) -> str:
        """As much as the client loaded of a file, named from the root."""
        if source not in self._texts:
            file = os.path.realpath(os.path.join(self._root, source))
            inside = file.startswith(os.path.join(self._root, ""))
            self._texts[source] = (self._instructions(file) or self._rule(file)) if inside else ""
        return self._texts[source]

    def _instructions(self, file: str) -> str:
        room = self._start_files.most_bytes
        for loaded in self._files:
            if os.path.realpath(loaded) == file:
                return text_on_disk(file).encode()[: max(room, 0)].decode(errors="ignore")
            room -= os.path.getsize(loaded)
        return ""

    def _rule(self, file: str) -> str:
        for folder, is_always_on in self._start_files.rules.items():
            if os.path.dirname(file) == os.path.normpath(os.path.join(self._launched, folder)):
                text = text_on_disk(file)
                header = text[3:].partition("\n---")[0] if text.startswith("---") else ""
                return text if is_always_on(header.lower().replace(" ", "")) else ""
        return ""
