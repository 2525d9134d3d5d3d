"""`--move`: which sources may go once their text is saved, and taking them away."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pathrule.base.git import GitError, git_fields
from pathrule.clients.file_changes import remove_empty_folders
from pathrule.importing.instructions.discovery import DiscoveredFile
from pathrule.importing.instructions.reading import InstructionSource
from pathrule.importing.instructions.repo_files import GIT_TIMEOUT, RepoFiles, Unreadable
from pathrule.records.decoding import NotText, decode

_LARGEST_SEARCHED = 2**20


@dataclass
class Move:
    sources: set[str] = field(default_factory=set)
    """Those that go, as their tools name them."""
    files: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    """Why each of the others stays."""


def plan_move(
    tree: RepoFiles,
    sources: Mapping[str, InstructionSource],
    unsaved: Collection[str],
    is_chosen: Callable[[str], bool],
) -> Move:
    """Decide which sources can be removed, and why the others stay.

    Files that are only imported or linked to, such as a README, are not sources, and always stay.
    """
    restorable = _restorable(tree.root)
    move = Move()
    for path, source in sources.items():
        if not is_chosen(path):
            continue
        if reason := _why_it_stays(source, path in unsaved, restorable):
            move.kept[path] = reason
        else:
            move.sources.add(path)
    for path, user in _named_elsewhere(tree, [sources[path] for path in move.sources]).items():
        move.sources.remove(path)
        move.kept[path] = f"{user} names its files by their present place"
    while needed := _still_needed(sources, move.sources):
        move.sources -= needed.keys()
        move.kept |= {path: f"{user} stays, and needs it" for path, user in needed.items()}
    move.files = sorted({file for path in move.sources for file in _own_files(sources[path])})
    return move


def remove_files(root: Path, files: list[str]) -> None:
    for file in files:
        (root / file).unlink()
        remove_empty_folders(root, file)


def _why_it_stays(source: InstructionSource, is_unsaved: bool, restorable: set[str]) -> str:
    if source.unread or is_unsaved:
        return "not all of it is in the records"
    if source.why_it_stays:
        return source.why_it_stays
    if not restorable.issuperset(_own_files(source)):
        return "git could not bring it back as it is; commit it first"
    return ""


def _own_files(source: InstructionSource) -> set[str]:
    """The files to remove with a source. Of one that is reached through links, only the first link."""
    return {route.paths[0] for route in (source.found.route, *source.found.supporting.values())}


def _still_needed(sources: Mapping[str, InstructionSource], going: set[str]) -> dict[str, str]:
    users = {file: path for path, source in sources.items() if path not in going for file in source.needs}
    return {
        path: users[file] for path in going for file in sorted(_own_files(sources[path])) if file in users
    }


def _named_elsewhere(tree: RepoFiles, sources: list[InstructionSource]) -> dict[str, str]:
    """For each skill with files of its own, a file that leads to them, as a hook or a Makefile may."""
    waiting = {each.found.path: _reference_pattern(each.found) for each in sources if each.found.supporting}
    users = {}
    for file in tree.files:
        if not waiting:
            break
        text = _searchable(tree, file)
        for path in [path for path, way in waiting.items() if way.search(text)]:
            users[path] = file
            del waiting[path]
    return users


def _reference_pattern(skill: DiscoveredFile) -> re.Pattern[str]:
    """A pattern for references to a skill's folder, as named from the package that has it.

    A link to the SKILL.md alone runs nothing, and does not count.
    """
    folder, name = posixpath.split(skill.path.removeprefix(f"{skill.location.base}/"))
    ways = [folder] if folder else skill.supporting
    return re.compile(rf"(?:{'|'.join(map(re.escape, ways))})(?![\w-]|/{re.escape(name)})")


def _searchable(tree: RepoFiles, file: str) -> str:
    """A file's text with forward slashes, however a script or JSON spells them."""
    try:
        data = b"" if os.path.islink(tree.root / file) else tree.read(file, _LARGEST_SEARCHED)
        return decode(data).text.replace("\\", "/").replace("//", "/")
    except (Unreadable, NotText):
        return ""


def _restorable(root: Path) -> set[str]:
    """The files that HEAD has just as they are on disk.

    A file that git was told not to watch may differ unseen, and is left out.
    """

    def ask(*arguments: str) -> list[str]:
        return git_fields(str(root), *arguments, "-z", timeout=GIT_TIMEOUT)

    try:
        watched = {entry[2:] for entry in ask("ls-files", "-v") if entry.startswith("H ")}
        return watched - set(ask("diff", "--name-only", "--no-renames", "--ignore-submodules", "HEAD"))
    except GitError:
        return set()
