"""Looks many patterns and names up in many paths."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from pathrule.base.globs import Pattern, covers, fold, literal_prefix

_BETWEEN_LITERALS = re.compile(r"[*?/]")


class PathIndex:
    """Questions are asked in the cache's folded spelling, and answered in git's."""

    def __init__(self, files: Iterable[str], ignores_case: bool) -> None:
        self._spelling = {fold(file, ignores_case): file for file in files}
        self._sorted = sorted(self._spelling)

    def __contains__(self, file: str) -> bool:
        return file in self._spelling

    def at(self, path: str) -> list[str]:
        """This file, or those in this folder."""
        return [self._spelling[file] for file in self._at(path)]

    def matching(self, pattern: Pattern) -> Iterator[str]:
        prefix = literal_prefix(pattern)
        literal = max(_BETWEEN_LITERALS.split("/".join(pattern[len(prefix) :])), key=len)
        for file in self._at("/".join(prefix)):
            if literal in file and covers(pattern, tuple(file.split("/"))):
                yield self._spelling[file]

    def ending_in(self, path: str) -> Iterator[str]:
        """The files and folders, still folded, for which this path may be short."""
        candidates = self._by_name.get(path.rpartition("/")[2], ())
        return (each for each in candidates if each == path or each.endswith(f"/{path}"))

    def _at(self, path: str) -> Iterator[str]:
        if path in self._spelling:
            yield path
        start = f"{path}/" if path else ""
        for place in range(bisect_left(self._sorted, start), len(self._sorted)):
            if not self._sorted[place].startswith(start):
                break
            yield self._sorted[place]

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        paths: dict[str, set[str]] = defaultdict(set)
        for path in self._sorted:
            while path:
                folder, _, name = path.rpartition("/")
                if path in paths[name]:
                    break
                paths[name].add(path)
                path = folder
        return paths
