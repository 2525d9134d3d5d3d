"""Tells which records a client has from the files that it loads at its start. In doubt, it has none."""

from __future__ import annotations

import os

from pathrule.base.places import find_root
from pathrule.base.text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.clients.translation import StartFiles

_MOST_HOPS = 4


class LoadedInstructions:
    """What a client loaded when it started in the folder `launched`. A subagent has an `agent_type`.

    folders  Those that it looked in, the outermost first.
    """

    def __init__(self, declared: StartFiles, launched: str, agent_type: str | None = None) -> None:
        self.declared = declared
        self.folders = [os.path.realpath(launched)]
        self.root = find_root(self.folders[0]) or self.folders[0]
        while declared.climbs and len(self.folders[0]) > len(self.root):
            self.folders.insert(0, os.path.dirname(self.folders[0]))
        self._has_skills = agent_type is None or agent_type in declared.subagents
        self._has_files = agent_type is None or declared.subagents.get(agent_type, False)
        self._texts: dict[str, str] = {}
        self.companions = declared.companions if self.root in self.folders and self._has_files else ()
        if self._text("AGENTS.md"):
            self.companions += ("agents",)

    def holds(self, entry: CachedRecord) -> bool:
        """Whether the client has the record's text or, of a skill, its description."""
        if not (entry.copied_from or self.companions) or os.path.realpath(entry.cache.root) != self.root:
            return False
        if entry.type == "skill" and self._has_skills and self._lists(entry):
            return True
        if any(still_says(text, entry) for text in filter(None, map(self._text, entry.copied_from))):
            return True
        if not self.companions:
            return False
        from pathrule.clients.companions.text import loaded_at_start

        return loaded_at_start(entry, self.companions)

    def real_file(self, name: str) -> str:
        """Return the real path of a file that is named from the root, or "" if the work tree lacks it."""
        file = os.path.join(self.root, name)
        real = os.path.realpath(file) if os.path.isfile(file) else ""
        return real if real.startswith(os.path.join(self.root, "")) else ""

    def with_imports(self, file: str) -> list[str]:
        """Return the real paths of a loaded file, and of those that the client imports from it."""
        hops = {os.path.realpath(file): 0}
        waiting = [file] if os.path.basename(file) in self.declared.imports else []
        for importer in waiting:
            hop = hops[os.path.realpath(importer)] + 1
            for real in map(os.path.realpath, filter(os.path.isfile, _imports(importer))):
                if real not in hops:
                    hops[real] = hop
                    waiting += [real] if hop < _MOST_HOPS else []
        return list(hops)

    def _lists(self, skill: CachedRecord) -> bool:
        lists = [
            os.path.normpath(os.path.join(at, each)) for at in self.folders for each in self.declared.skills
        ]
        for name in skill.copied_from:
            if os.path.normpath(os.path.join(self.root, name, "../..")) in lists and self.real_file(name):
                header = squeezed(header_of(text_on_disk(self.real_file(name))))
                if "description:" in header and "paths:" not in header and skill.paths:
                    return True
        return False

    def _text(self, name: str) -> str:
        """Return as much as the client loaded of a file, named from the root."""
        if name not in self._texts:
            real = self.real_file(name) if self._has_files else ""
            self._texts[name] = real and (self._instructions(real) or self._rule(real))
        return self._texts[name]

    def _instructions(self, file: str) -> str:
        declared = self.declared
        room = declared.most_bytes
        for loaded in found(self.folders, declared.choices) or found(self.folders, ((declared.fallback,),)):
            if file == os.path.realpath(loaded) or file in self.with_imports(loaded):
                return text_on_disk(file).encode()[: max(room, 0)].decode(errors="ignore")
            room -= os.path.getsize(loaded)
        return ""

    def _rule(self, file: str) -> str:
        for folder, is_always_on in self.declared.rules.items():
            tops = [os.path.normpath(os.path.join(at, folder)) for at in self.folders]
            is_below = file.startswith(tuple(top + os.sep for top in tops))
            if os.path.dirname(file) in tops if self.declared.flat else is_below:
                text = text_on_disk(file)
                return text if is_always_on(squeezed(header_of(text))) else ""
        return ""


def found(folders: list[str], choices: tuple[tuple[str, ...], ...]) -> list[str]:
    """Return, for each folder and each choice of names, the first file that exists."""
    places = ([os.path.join(at, name) for name in names] for at in folders for names in choices)
    return [file for files in places if (file := next(filter(os.path.isfile, files), ""))]


def header_of(text: str) -> str:
    return text[3:].partition("\n---")[0] if text.startswith("---") else ""


def squeezed(header: str) -> str:
    """Return a header in lower case, without spaces and quotes."""
    return header.lower().replace(" ", "").replace('"', "").replace("'", "")


def still_says(text: str, entry: CachedRecord) -> bool:
    """Whether the text, as a model is shown it, has every line of the record."""
    shown = uncommented(text)
    return all(line.lstrip("#").strip() in shown for line in uncommented(entry.body).splitlines())


def uncommented(text: str) -> str:
    shown, *commented = text.split("<!--")
    return shown + "".join(part.partition("-->")[2] for part in commented)


def _imports(file: str) -> list[str]:
    """Return the files named by words such as `@AGENTS.md`, outside code."""
    prose = " ".join("\n".join(uncommented(text_on_disk(file)).split("```")[::2]).split("`")[::2])
    names = (word[1:] for word in prose.split() if word.startswith("@") and "\0" not in word)
    return [os.path.join(os.path.dirname(file), name) for name in names]
