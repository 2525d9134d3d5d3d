"""Which files the repository has, which it once had, and where those went. It asks git only a few times."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pathrule.base import git_log
from pathrule.base.git import GitError, GitRefused
from pathrule.base.git_log import Commit
from pathrule.base.globs import Pattern, covers, fold, literal_prefix

_MOST_RENAMES_FOLLOWED = 8
_UNSEEN = "Scopes and named files that are gone"


@dataclass(frozen=True)
class Fate:
    """What became of a file, a folder or all the files of a pattern."""

    commit: Commit
    """The one that took most of them away. Its hash is empty if that is not committed yet."""
    moved_to: str
    """The file or folder that holds most of them now, under the same names; "" if there is none."""
    scattered_to: str
    """Where one of them is now, if most live on in some other way."""

    def __str__(self) -> str:
        commit = self.commit
        when = f"in {commit.short} on {commit.at[:10]}" if commit.hash else "in the work tree"
        if self.moved_to:
            return f"it was renamed to {self.moved_to} {when}"
        if self.scattered_to:
            return f"its files were moved {when}, one of them to {self.scattered_to}"
        return f"it was deleted {when}"


class DeletedFiles:
    """Tells from git's history what became of files that are gone."""

    def __init__(self, root: str, ignores_case: bool, notices: list[str]) -> None:
        self._root = root
        self._ignores_case = ignores_case
        self._notices = notices
        self._renames: dict[str, dict[str, str]] = {}
        """By commit, the new path of each file that it renamed."""

    @cached_property
    def present(self) -> PathIndex:
        try:
            listed = self._listed("--cached", "--others", "--exclude-standard") - self._listed("--deleted")
        except GitError:
            listed = set()
        return PathIndex(listed, self._ignores_case)

    @cached_property
    def gone(self) -> PathIndex:
        return PathIndex(self._deletions, self._ignores_case)

    def explain(self, places: Sequence[tuple[str, list[str]]]) -> list[Fate | None]:
        """What became of each place, which is a path and the gone files at it.

        None for one that is only out of git's sight.
        """
        bulks = [self._bulk(files) for _, files in places]
        ignored = self._ignored(sorted({files[0] for files in bulks if not self._is_within_a_link(files[0])}))
        self._read_renames(file for files in bulks for file in files)
        return [
            None if files[0] in ignored or self._is_behind_a_link(path) else self._fate(path, files)
            for (path, _), files in zip(places, bulks, strict=True)
        ]

    def _listed(self, *options: str) -> set[str]:
        return {path.rstrip("/") for path in git_log.ask_fields(self._root, "ls-files", "-z", *options)}

    @cached_property
    def _deletions(self) -> dict[str, Commit]:
        """The commit that last took each file away."""
        depth = git_log.depth_of(self._root)
        if depth == "none":
            self._notices.append(f"{_UNSEEN} cannot be found without git.")
        elif depth == "shallow":
            self._notices.append(f"{_UNSEEN} may be missed. {git_log.SHALLOW}")
        if depth in ("none", "empty"):
            return {}
        options = ("--name-status", "--no-renames", "--diff-filter=D")
        try:
            commits = [self._uncommitted(*options), *git_log.log(self._root, *options)]
        except GitError as error:
            self._notices.append(f"{_UNSEEN} cannot be found: {error}.")
            return {}
        latest = {change.path: commit for commit in reversed(commits) for change in commit.changes}
        return {file: commit for file, commit in latest.items() if not self._is_present(file)}

    def _uncommitted(self, *options: str) -> Commit:
        fields = git_log.ask_fields(self._root, "diff", "-z", *options, "HEAD", "--")
        return Commit("", "", "", "", tuple(git_log.file_changes(fields)))

    def _is_present(self, file: str) -> bool:
        return fold(file, self._ignores_case) in self.present

    def _is_within_a_link(self, path: str) -> bool:
        """Whether a path lies within a link or a submodule.

        git lists a link or a submodule as one file, and fails if it is asked about a path within it.
        """
        names = path.split("/")
        return any(self._is_present("/".join(names[:depth])) for depth in range(1, len(names)))

    def _is_behind_a_link(self, path: str) -> bool:
        return self._is_within_a_link(path) and os.path.lexists(os.path.join(self._root, path))

    def _bulk(self, files: list[str]) -> list[str]:
        """Those of the files that left in the commit which took the most."""
        commits = [self._deletions[file] for file in files]
        sizes = Counter(commit.hash for commit in commits)
        largest = max(commits, key=lambda commit: (sizes[commit.hash], not commit.hash, commit.at))
        return [file for file, commit in zip(files, commits, strict=True) if commit is largest]

    def _ignored(self, files: Sequence[str]) -> set[str]:
        """Those of the files that git ignores.

        A file that was taken out of git and ignored, such as `.env`, still belongs to the project.
        """
        ignored: set[str] = set()
        for batch in git_log.in_batches([f"./{file}" for file in files]):
            with suppress(GitError):  # Which is also how git says that none is.
                found = git_log.ask(self._root, "-c", "core.quotePath=false", "check-ignore", "--", *batch)
                ignored.update(line[2:] for line in os.fsdecode(found).splitlines())
        return ignored

    def _read_renames(self, files: Iterable[str]) -> None:
        """Find out which of these files were renamed.

        Telling a rename from a deletion is slow, so only the commits that matter are asked about.
        """
        waiting = set(files)
        for _ in range(_MOST_RENAMES_FOLLOWED):
            commits = sorted({self._deletions[file].hash for file in waiting} - self._renames.keys())
            self._renames.update({commit: {} for commit in commits})
            for commit in self._renaming(commits):
                self._renames[commit.hash] = {each.earlier_path: each.path for each in commit.changes}
            waiting = set(map(self._next_path, waiting)) & self._deletions.keys()

    def _renaming(self, hashes: list[str]) -> list[Commit]:
        # A partial clone lacks the old contents, so it can only tell of renames that changed nothing.
        for likeness in ("-M", "-M100%"):
            options = ("--name-status", likeness, "-l5000", "--diff-filter=R")
            with suppress(GitRefused):
                uncommitted = [self._uncommitted(*options)] if "" in hashes else []
                return uncommitted + git_log.log_of(self._root, list(filter(None, hashes)), *options)
        return []

    def _next_path(self, file: str) -> str:
        commit = self._deletions.get(file)
        return self._renames.get(commit.hash, {}).get(file, "") if commit else ""

    def _last_path(self, file: str) -> str:
        for _ in range(_MOST_RENAMES_FOLLOWED):
            file = self._next_path(file) or file
        return file

    def _fate(self, path: str, files: list[str]) -> Fate:
        depth = len(path.split("/")) if path else 0
        survivors = {file: today for file in files if self._is_present(today := self._last_path(file))}
        homes = Counter(
            today.removesuffix(tail)
            for file, today in survivors.items()
            if today.endswith(tail := "".join(f"/{name}" for name in file.split("/")[depth:]))
        )
        home, count = next(iter(homes.most_common(1)), ("", 0))
        moved_to = home if path and 2 * count > len(survivors) and 4 * count >= len(files) else ""
        scattered_to = min(survivors.values()) if 2 * len(survivors) >= len(files) else ""
        # Files that were renamed and deleted later left with that deletion.
        ends = [] if moved_to or scattered_to else map(self._last_path, files)
        lost = next((file for file in ends if file in self._deletions), files[0])
        return Fate(self._deletions[lost], moved_to, scattered_to)


_BETWEEN_LITERALS = re.compile(r"[*?/]")


class PathIndex:
    """A sorted set of paths, for looking up many patterns and names.

    Questions are asked in the cache's folded spelling, and answered in git's.
    """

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
