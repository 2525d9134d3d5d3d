"""The files of a work tree as git sees them, and following links among them without ever leaving it."""

from __future__ import annotations

import bisect
import os
import posixpath
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.base.git import LIST_UNTRACKED, GitError, files_matching, git_fields
from pathrule.base.places import git_folder
from pathrule.records.files import is_inside, read_limited

GIT_TIMEOUT = 120.0
MAX_LINKS = 40

OUTSIDE = "it leads out of the repository"
_DEPENDENCIES = ("node_modules", ".venv", "venv", "site-packages")
_LONGEST_STAND_IN = 260
_STAND_IN = re.compile(r"(?:\.\.?/)*\.?\w[^\s:*?]*")


class Unreadable(Exception):
    """A file that is left out. The message is the reason."""


@dataclass(frozen=True)
class Route:
    """Where a path leads, and the links on the way."""

    real: str
    links: tuple[str, ...] = ()
    """The links on the way, in order."""

    @property
    def paths(self) -> tuple[str, ...]:
        return (*self.links, self.real)


class RepoFiles:
    """The files of a work tree, shared and ignored.

    Paths are from the root, with forward slashes. The root itself is "".
    """

    def __init__(self, root: Path, shared: Iterable[str], ignored: Iterable[str] = ()) -> None:
        """Among the `ignored`, a name that ends in a slash is a folder."""
        self.root = root.resolve()
        self.shared = frozenset(shared)
        self.ignored_folders = [name[:-1] for name in ignored if name.endswith("/")]
        self.files = sorted(self.shared.union(name for name in ignored if not name.endswith("/")))

    @classmethod
    def of(cls, root: Path) -> RepoFiles:
        if git_folder(str(root)) is None:
            return cls(root, *_walk(root))
        try:
            shared = files_matching(str(root), timeout=GIT_TIMEOUT)
            ignored = git_fields(str(root), *LIST_UNTRACKED, "--ignored", "--directory", timeout=GIT_TIMEOUT)
        except GitError as error:
            raise UserError(f"cannot tell which files git ignores ({error}); try `git status`") from None
        return cls(root, (name for name in shared if not name.endswith("/")), ignored)

    def including(self, ignored_folder: str) -> RepoFiles:
        """The same tree, with the files of one ignored folder in sight."""
        inside = [posixpath.join(ignored_folder, name) for name in _walk(self.root / ignored_folder)[0]]
        return RepoFiles(
            self.root, self.shared, [*self.files, *inside, *(f"{f}/" for f in self.ignored_folders)]
        )

    @cached_property
    def folders(self) -> frozenset[str]:
        found: set[str] = set()
        for path in self.shared:
            while (path := posixpath.dirname(path)) and path not in found:
                found.add(path)
        return frozenset(found)

    def has(self, path: str) -> bool:
        return path in self.shared or path in self.folders

    def below(self, folder: str) -> list[str]:
        if not folder:
            return self.files
        start, end = (bisect.bisect_left(self.files, folder + mark) for mark in "/0")  # "0" follows "/".
        return self.files[start:end]

    def follow(self, path: str) -> Route:
        """Where a path leads, one link at a time. It need not exist. Raises Unreadable."""
        waiting, real = path.split("/")[::-1], ""
        links: list[str] = []
        while waiting:
            step = posixpath.normpath(posixpath.join(real, waiting.pop()))
            if step == ".." or ".git" in step.lower().split("/"):
                raise Unreadable(OUTSIDE if step == ".." else "it leads into .git")
            if (target := self._target(step)) is None:
                real = "" if step == "." else step
                continue
            links.append(step)
            if len(links) > MAX_LINKS:
                raise Unreadable("its links form a loop")
            waiting += target.split("/")[::-1]
        if not is_inside(str(self.root / real), str(self.root)):  # A Windows junction is no link.
            raise Unreadable(OUTSIDE)
        return Route(self._as_listed(real), tuple(links))

    def read(self, real: str, limit: int) -> bytes:
        """The content of a file that git lists. Raises Unreadable."""
        try:
            if not self._is_listed(real) and (self.root / real).is_file():
                raise Unreadable("it is in a folder that git ignores, or in another repository")
            return read_limited(self.root / real, limit)
        except FileNotFoundError:
            raise Unreadable(f"it leads to {real}, which does not exist") from None
        except OSError as error:
            raise Unreadable(error.strerror) from None

    def _is_listed(self, path: str) -> bool:
        at = bisect.bisect_left(self.files, path)
        return self.files[at : at + 1] == [path]

    def _as_listed(self, path: str) -> str:
        """The path as git spells it, where the file system lets `@agents.md` stand for AGENTS.md."""
        if self._is_listed(path) or not os.path.isfile(self.root / path):
            return path
        alike = (name for name in self.files if name.lower() == path.lower())
        return next((name for name in alike if os.path.samefile(self.root / name, self.root / path)), path)

    def _target(self, path: str) -> str | None:
        """A link's target, from the link's folder. None if the path is no link.

        Git without links, as on Windows, writes a file that holds the target.
        """
        place = self.root / path
        try:
            status = place.lstat()
            if stat.S_ISLNK(status.st_mode):
                target = os.readlink(place)
                if os.path.isabs(target):
                    target = os.path.relpath(os.path.realpath(target), place.parent)
                return target.replace(os.sep, "/")
            text = read_limited(place, _LONGEST_STAND_IN).decode("utf-8-sig").strip()
        except (OSError, ValueError):
            return None
        stands_in = _STAND_IN.fullmatch(text) and text != place.name and os.path.lexists(place.parent / text)
        return text if stands_in else None


def _walk(root: Path) -> tuple[list[str], list[str]]:
    """List a folder without git: the files, and the folders of dependencies, which count as ignored."""
    files, passed_over = [], []
    for folder, subfolders, names in os.walk(root):
        here = Path(folder).relative_to(root)
        links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
        files += [(here / name).as_posix() for name in (*names, *links)]
        passed_over += [f"{(here / name).as_posix()}/" for name in subfolders if name in _DEPENDENCIES]
        subfolders[:] = [name for name in subfolders if name not in (".git", *_DEPENDENCIES)]
    return files, passed_over
