"""What a model has to know of a repository: the names of its files, folders and scripts. No file's text."""

from __future__ import annotations

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from pathrule.importing.instructions.repo_files import RepoFiles, Unreadable

_MOST_NAMES = 40
_MOST_RELATED = 10
_COMMON = 200
"""A word that is in more names than this points nowhere."""
_SCRIPT_BYTES = 1_000_000
_WORD = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Za-z][a-z]{2,}")


def _package_scripts(text: str) -> Iterable[str]:
    return dict(json.loads(text)["scripts"])


def _targets(text: str) -> Iterable[str]:
    return re.findall(r"(?m)^@?([A-Za-z][\w.-]*)[^:=\n]*:(?!=)", text)


_SCRIPT_FILES: dict[str, Callable[[str], Iterable[str]]] = {
    "package.json": _package_scripts,
    "composer.json": _package_scripts,
    "makefile": _targets,
    "justfile": _targets,
}


class Facts:
    def __init__(self, tree: RepoFiles) -> None:
        self._tree = tree
        # What git ignores is the user's own. Hidden folders are mostly tools' settings, and come last.
        shared = (path for path in tree.shared if not path.startswith(".pathrule/"))
        self._files = sorted(shared, key=lambda path: (path.startswith("."), path))

    @cached_property
    def summary(self) -> dict[str, object]:
        nested = [path for path in self._files if "/" in path]
        top = [path for path in self._files if "/" not in path]
        types = Counter(posixpath.splitext(path)[1] for path in self._files)
        folders = Counter(
            "/".join(parts[:depth])
            for parts in (path.split("/") for path in nested)
            for depth in (1, 2)
            if depth < len(parts)
        )
        facts = {
            "files by type": {name: count for name, count in types.most_common(_MOST_NAMES // 2) if name},
            "files by folder": dict(sorted(folders.most_common(_MOST_NAMES))),
            "files in the root": top[: 2 * _MOST_NAMES],
            "some other files": nested[:: len(nested) // _MOST_NAMES + 1],
            "scripts": {name: scripts for name in top if (scripts := self._scripts(name))},
        }
        return {name: value for name, value in facts.items() if value}

    def related(self, sentence: str) -> list[str]:
        """The files and folders whose names share the most, and the rarest, words with a sentence."""
        scores: dict[str, float] = defaultdict(float)
        for word in sorted(_words(sentence)):
            if len(paths := self._by_word.get(word, ())) <= _COMMON:
                for path in paths:
                    scores[path] += 1 / len(paths)
        # A name of many words shares one by chance.
        fit = {path: score / len(_words(posixpath.basename(path))) for path, score in scores.items()}
        return sorted(fit, key=lambda path: (-fit[path], len(path), path))[:_MOST_RELATED]

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self._files, *self._tree.folders):
            if path.partition("/")[0] != ".pathrule":
                for word in _words(posixpath.splitext(posixpath.basename(path))[0]):
                    paths[word].append(path)
        return paths

    def _scripts(self, name: str) -> list[str]:
        if read := _SCRIPT_FILES.get(name.lower()):
            with suppress(Unreadable, ValueError, KeyError, TypeError, RecursionError):
                text = self._tree.read(self._tree.follow(name).real, _SCRIPT_BYTES).decode(
                    "utf-8-sig", "replace"
                )
                return list(dict.fromkeys(read(text)))[: 2 * _MOST_NAMES]
        return []


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)}
