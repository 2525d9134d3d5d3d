"""Tells which records a client already has from the instruction files it loads. In doubt, it has none."""

from __future__ import annotations

import os

from pathrule.base.places import find_root
from pathrule.base.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.clients.translation import StartFiles


class LoadedInstructions:
    """What a client loaded when it started in the folder `launched`."""

    def __init__(self, start_files: StartFiles, launched: str) -> None:
        self._start_files = start_files
        self._folders = [os.path.realpath(launched)]
        self._root = find_root(self._folders[0]) or self._folders[0]
        while start_files.climbs and len(self._folders[0]) > len(self._root):
            self._folders.insert(0, os.path.dirname(self._folders[0]))
        self._texts: dict[str, str] = {}
        self._companions = start_files.companions if self._root in self._folders else ()
        if self._text("AGENTS.md"):
            self._companions += ("agents",)

    def holds(self, entry: CachedRecord) -> bool:
        if not (entry.copied_from or self._companions) or os.path.realpath(entry.cache.root) != self._root:
            return False
        from pathrule.clients.companions.text import loaded_at_start

        texts = filter(None, map(self._text, entry.copied_from))
        return any(_still_says(text, entry) for text in texts) or loaded_at_start(entry, self._companions)

    def _text(self, name: str) -> str:
        """As much as the client loaded of a file, named from the root."""
        if name not in self._texts:
            file = os.path.join(self._root, name)
            real = os.path.realpath(file) if os.path.isfile(file) else ""
            inside = real.startswith(os.path.join(self._root, ""))
            self._texts[name] = (self._instructions(real) or self._rule(real)) if inside else ""
        return self._texts[name]

    def _instructions(self, file: str) -> str:
        start_files = self._start_files
        room = start_files.most_bytes
        for loaded in self._found(start_files.choices) or self._found(((start_files.fallback,),)):
            if file in map(os.path.realpath, [loaded, *(_imports(loaded) if start_files.imports else ())]):
                return text_on_disk(file).encode()[: max(room, 0)].decode(errors="ignore")
            room -= os.path.getsize(loaded)
        return ""

    def _found(self, choices: tuple[tuple[str, ...], ...]) -> list[str]:
        places = ([os.path.join(at, name) for name in names] for at in self._folders for names in choices)
        return [file for files in places if (file := next(filter(os.path.isfile, files), ""))]

    def _rule(self, file: str) -> str:
        for folder, is_always_on in self._start_files.rules.items():
            tops = [os.path.normpath(os.path.join(at, folder)) for at in self._folders]
            is_below = file.startswith(tuple(top + os.sep for top in tops))
            if os.path.dirname(file) in tops if self._start_files.flat else is_below:
                text = text_on_disk(file)
                header = text[3:].partition("\n---")[0] if text.startswith("---") else ""
                return text if is_always_on(header.lower().replace(" ", "")) else ""
        return ""


def _imports(file: str) -> list[str]:
    """The files named by words such as `@AGENTS.md`, outside code."""
    prose = " ".join("\n".join(_uncommented(text_on_disk(file)).split("```")[::2]).split("`")[::2])
    names = (word[1:] for word in prose.split() if word.startswith("@") and "\0" not in word)
    return [os.path.join(os.path.dirname(file), name) for name in names]


def _still_says(text: str, entry: CachedRecord) -> bool:
    """Whether the text still has every line of the record. People trim a file once it is imported."""
    shown = _uncommented(text)
    return all(line.lstrip("#").strip() in shown for line in entry.body.splitlines())


def _uncommented(text: str) -> str:
    shown, *commented = text.split("<!--")
    return shown + "".join(part.partition("-->")[2] for part in commented)
