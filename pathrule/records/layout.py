"""Where record files are kept, and finding them there."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from typing import NamedTuple

from pathrule.base.places import STORE, data_folder
from pathrule.base.stamps import ABSENT, is_settled, stamp_of
from pathrule.records.files import is_inside
from pathrule.records.model import Layer, Problem, RecordType
from pathrule.records.names import id_key

FOLDERS: dict[RecordType, str] = {"memory": "memories", "rule": "rules", "skill": "skills"}
TYPES = {folder: kind for kind, folder in FOLDERS.items()}
SKILL_FILE = "SKILL.md"
EXTENSIONS = ("md", "markdown")
MAX_FOLDER_DEPTH = 20

_MISNAMED_FOLDERS = {"memory": "memories", "memorys": "memories", "rule": "rules", "skill": "skills"}
_MISTAKEN_EXTENSIONS = ("mdc", "mdx", "txt", "yaml", "yml")


class LayerFolder(NamedTuple):
    """The folder that holds one layer's records."""

    layer: Layer
    folder: str
    root: str = ""
    """The work tree that its records' paths start from, if they are for one alone."""

    def may_reach(self, path: str) -> bool:
        """Whether this layer's files may lie at the path, once links are resolved.

        The team's links come with a clone, so they must stay in the work tree. A user's own need not.
        """
        root = os.path.dirname(self.folder)
        return self.layer != "team" or (
            is_inside(path, root) and not is_inside(path, os.path.join(root, ".git"))
        )

    def file_for(self, kind: RecordType, record_id: str) -> str:
        stem = os.path.join(self.folder, FOLDERS[kind], record_id)
        return os.path.join(stem, SKILL_FILE) if kind == "skill" else f"{stem}.md"


class RecordFile(NamedTuple):
    path: str
    id: str
    type: RecordType
    layer: Layer
    stamp: int = ABSENT
    is_settled: bool = False
    """Whether any later change to the file would give it another stamp."""
    root: str = ""
    """That of its layer's folder. Without it, no scope is compared with the files on disk."""


Wanted = Callable[[str, str], bool]
"""Picks record files by their path, and by the file's name or, for a skill, its folder's."""


class Listing(NamedTuple):
    files: list[RecordFile]
    folders: dict[str, os.stat_result | None]
    """Each folder that changes when a record is added, removed or renamed. None if it is absent."""
    problems: list[Problem]


def layer_folders(root: str, workspace_id: str) -> list[LayerFolder]:
    """Return the team, personal and global folders. Without a workspace id there is no personal one."""
    data = data_folder()
    personal = (
        [LayerFolder("personal", os.path.join(data, "personal", workspace_id), root)] if workspace_id else []
    )
    return [
        LayerFolder("team", os.path.join(root, STORE), root),
        *personal,
        LayerFolder("global", os.path.join(data, "global")),
    ]


def scan(
    layer_folder: LayerFolder,
    only: RecordType | None = None,
    *,
    stamps: bool = True,
    wanted: Wanted | None = None,
) -> Listing:
    """List the files of all types, or `only` of one, in the same order on every machine. Never raises.

    It is quicker without their `stamps`, and far quicker where few are `wanted`.
    """
    walk = _Walk(layer_folder, stamps, wanted)
    walk.top(only)
    walk.listing.files.sort()
    return walk.listing


class _Walk:
    def __init__(self, layer_folder: LayerFolder, stamps: bool, wanted: Wanted | None) -> None:
        self.layer_folder = layer_folder
        self.stamps = stamps
        self.wanted = wanted
        self.listing = Listing([], {}, [])
        self.followed: set[str] = set()

    def top(self, only: RecordType | None) -> None:
        if not self._may_follow(self.layer_folder.folder):
            self.listing.folders[self.layer_folder.folder] = _status(self.layer_folder.folder)
            return
        for entry in self._entries(self.layer_folder.folder):
            name = entry.name.lower()
            if name in TYPES:
                if only in (None, TYPES[name]):
                    self._folder(entry, TYPES[name], 0)
            elif name in _MISNAMED_FOLDERS:
                self._report(entry.path, "this folder is not read", f"Rename it {_MISNAMED_FOLDERS[name]}")
            elif name.endswith(".md") and name != "readme.md":
                self._report(entry.path, "this file is not read", "Move it into memories/ or rules/")

    def _folder(self, folder: os.DirEntry[str], kind: RecordType, depth: int) -> None:
        if depth > MAX_FOLDER_DEPTH:
            return self._report(folder.path, f"folders nest over {MAX_FOLDER_DEPTH} deep", "Move it up")
        # On Windows a junction leads elsewhere too, without counting as a link.
        if (folder.is_symlink() or os.name == "nt") and not self._may_follow(folder.path):
            return None
        entries = self._entries(folder.path, None if kind == "skill" else self.wanted)
        if kind == "skill" and depth:
            main = next((entry for entry in entries if entry.name.lower() == SKILL_FILE.lower()), None)
            is_wanted = main and (not self.wanted or self.wanted(main.path, folder.name))
            if main and is_wanted and self._add(main, folder.name, kind):
                del self.listing.folders[folder.path]
            if main:
                return None
        for entry in entries:
            if _is_folder(entry):
                self._folder(entry, kind, depth + 1)
            else:
                self._file(entry, kind)
        return None

    def _file(self, entry: os.DirEntry[str], kind: RecordType) -> None:
        stem, _, extension = entry.name.rpartition(".")
        extension = extension.lower()
        if kind == "skill":
            if extension in EXTENSIONS and stem.lower() != "readme":
                self._report(entry.path, "this file is in no skill", f"Save it as skills/NAME/{SKILL_FILE}")
        elif stem and extension in EXTENSIONS:
            self._add(entry, stem, kind)
        elif extension in _MISTAKEN_EXTENSIONS:
            self._report(entry.path, "this file is not read", "If it is a record, end its name in .md")

    def _add(self, entry: os.DirEntry[str], record_id: str, kind: RecordType) -> bool:
        if entry.is_symlink() and not self._stays_inside(entry.path):
            return False
        record_id = _as_id(record_id)
        layer, _, root = self.layer_folder
        if not self.stamps and entry.is_file(follow_symlinks=False):
            self.listing.files.append(RecordFile(entry.path, record_id, kind, layer, ABSENT, False, root))
            return True
        # Not entry.stat(): on Windows that lacks the inode, so its stamp would equal no later one.
        status = _status(entry.path)
        if status and stat.S_ISREG(status.st_mode):
            stamp, settled = stamp_of(status), is_settled(status)
            self.listing.files.append(RecordFile(entry.path, record_id, kind, layer, stamp, settled, root))
            return True
        if os.path.lexists(entry.path):
            self._report(entry.path, "this is no regular file, nor a link to one", "Replace or remove it")
        return False

    def _entries(self, folder: str, wanted: Wanted | None = None) -> list[os.DirEntry[str]]:
        """List a folder, without hidden files, the lock files of editors, and files that are not `wanted`."""
        self.listing.folders[folder] = _status(folder)
        try:
            with os.scandir(folder) as entries:
                return [
                    each
                    for each in entries
                    if not wanted or wanted(each.path, each.name) or _is_folder(each)
                    if not each.name.startswith((".", "~$"))
                ]
        except FileNotFoundError:
            return []
        except OSError as error:
            if self.layer_folder.layer == "team" or self.listing.folders[folder]:
                self._report(folder, f"cannot be listed: {error.strerror}", "Make it a readable folder")
            return []

    def _may_follow(self, link: str) -> bool:
        """Whether to enter a linked folder: each target once, and none that holds the link."""
        target = os.path.realpath(link)
        is_new = target not in self.followed
        self.followed.add(target)
        return self._stays_inside(link) and is_new and not is_inside(os.path.dirname(link), target)

    def _stays_inside(self, link: str) -> bool:
        if self.layer_folder.may_reach(link):
            return True
        self._report(
            link, "this link leads out of the work tree, and is not followed", "Replace it with a copy"
        )
        return False

    def _report(self, path: str, message: str, remedy: str) -> None:
        self.listing.problems.append(Problem(path, 0, message, remedy))


def id_starts_with(start: str) -> Wanted:
    """Picks the files whose id may begin with this, in any spelling that a disk takes for the same."""
    key = id_key(start)
    return lambda _, name: (name.lower() if name.isascii() else id_key(_as_id(name))).startswith(key)


def _as_id(name: str) -> str:
    """The name as valid Unicode, which that of a file need not be."""
    return name if name.isascii() else name.encode("utf-8", "replace").decode()


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that cannot be followed.
        return False


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None
