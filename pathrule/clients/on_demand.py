"""Tells which instruction files a client loads when a call touches a path. In doubt, it loads none."""

from __future__ import annotations

import os

from pathrule.base.errors import UserError
from pathrule.base.globs import covers, expand_braces, translate
from pathrule.base.text import text_on_disk
from pathrule.clients.preloaded import found, header_of, squeezed, still_says

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.calls import ToolCall
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.preloaded import LoadedInstructions

READ = "Read"
"""The tool on which a client loads all that it ever does."""
_SHELL_SYNTAX = frozenset("|;&<>()$`*?{[\n")
_LINE_NUMBERS = frozenset("-0123456789,p'\"")


class OnDemandFiles:
    """The nested instruction files and path rules of a client that has started."""

    def __init__(self, start: LoadedInstructions) -> None:
        self._start = start
        self._declared = start.declared
        self._nested: dict[tuple[str, str], list[str]] = {}
        self._texts: dict[str, str] = {}

    def tool_of(self, call: ToolCall) -> str:
        """Return the name under which the client loads files for this call, or "" if it loads none."""
        if call.command:
            return "Bash" if call.shell == "bash" and self._prints_one_file(call.command) else ""
        return next((name for name in (call.tool, *call.aliases) if name in self._declared.on_demand), "")

    def file_with(self, entry: CachedRecord, place: RepoPath, tool: str = READ) -> str:
        """Return the real path of a file with the record's text that the tool loads at this path, or ""."""
        start = self._start
        path = os.path.normpath(os.path.join(start.root, place.path))
        if os.path.realpath(entry.cache.root) != start.root or not _is_within(path, start.folders[-1]):
            return ""
        for file in filter(None, map(start.real_file, entry.copied_from)):
            is_loaded = file in self._nested_files(path, tool) or self._is_rule_for(file, path)
            if is_loaded and still_says(self._text(file), entry):
                return file
        if set(start.companions) - {"agents"}:
            from pathrule.clients.companions.text import current_rule_files

            files = map(os.path.realpath, current_rule_files(entry, start.companions))
            return next((file for file in files if self._is_rule_for(file, path)), "")
        return ""

    def _prints_one_file(self, command: str) -> bool:
        """Whether the line is no more than `cat FILE`, `head -n 5 FILE`, `sed -n 1,5p FILE` or their like."""
        words = command.split()
        return (
            len(words) > 1
            and words[0] in self._declared.shell_readers
            and _SHELL_SYNTAX.isdisjoint(command.strip())
            and all(word == "-n" or _LINE_NUMBERS.issuperset(word) for word in words[1:-1])
            and (words[0] != "sed" or words[1] == "-n")
        )

    def _folders_to(self, path: str) -> list[str]:
        """Return the folders below the client's starting folder that hold the path, or are it."""
        folders = []
        while len(path) > len(self._start.folders[-1]):
            folders.append(path)
            path = os.path.dirname(path)
        return folders

    def _nested_files(self, path: str, tool: str) -> list[str]:
        if (path, tool) not in self._nested:
            start, declared = self._start, self._declared
            falls_back = tool == READ and not found(start.folders, declared.choices)
            files = [
                file
                for folder in self._folders_to(path)
                for file in found([folder], declared.choices)
                or found([folder] if falls_back else [], ((declared.fallback,),))
            ]
            self._nested[path, tool] = [real for file in files for real in start.with_imports(file)]
        return self._nested[path, tool]

    def _is_rule_for(self, file: str, path: str) -> bool:
        """Whether the file is a rule that the client loads for this path, by its header or its folder."""
        nested = self._folders_to(path)
        for rules, key in self._declared.path_rules.items():
            for folder in (*self._start.folders, *nested):
                if _is_within(file, os.path.normpath(os.path.join(folder, rules))):
                    header = header_of(self._text(file))
                    if folder in nested and self._declared.rules[rules](squeezed(header)):
                        return True
                    parts = tuple(filter(None, path[len(folder) :].split(os.sep)))
                    return _matches(_values(header, key), parts)
        return False

    def _text(self, file: str) -> str:
        if file not in self._texts:
            self._texts[file] = text_on_disk(file)
        return self._texts[file]


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _values(header: str, key: str) -> list[str]:
    """Return the value of a header's key: the rest of its line, and the items of a list below it."""
    first, *lines = header.partition(f"\n{key}:")[2].split("\n")
    values = [first]
    for line in filter(None, map(str.strip, lines)):
        if not line.startswith(("- ", "#")):
            break
        values += [line[2:]] if line[0] == "-" else []
    return values


def _matches(values: list[str], parts: tuple[str, ...]) -> bool:
    """Whether a glob among the values covers the path. With an exclusion among them, that is in doubt."""
    try:
        spellings = [spelling for value in values for spelling in expand_braces(value)]
    except UserError:
        return False
    globs = [each.strip(" \t[]\"'") for spelling in spellings for each in spelling.split(",")]
    patterns = (pattern for glob in globs if glob.strip("./") for pattern in translate(glob))
    return not any("!" in glob for glob in globs) and any(covers(pattern, parts) for pattern in patterns)
