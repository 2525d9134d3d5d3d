"""Which instruction files one import reads, and which of them it is about."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.instructions.collecting import Instructions, read_instructions, read_passages
from pathrule.importing.instructions.discovery import DiscoveredFile, discover
from pathrule.importing.instructions.locations import is_skill_file, locate, may_hold_instructions
from pathrule.importing.instructions.reading import Reader
from pathrule.importing.instructions.repo_files import RepoFiles, Unreadable
from pathrule.importing.saving.tracking import followed, was_moved
from pathrule.records.credentials import credentials_in
from pathrule.records.model import Record
from pathrule.records.reader import load_record
from pathrule.records.store import Store
from pathrule.workspace import Workspace


@dataclass(frozen=True)
class Selection:
    """The instruction files that an import has read, and the place that it was asked about.

    All files are read in any case, since a record's scope may come from several.
    """

    tree: RepoFiles
    found: Instructions
    place: str

    def includes(self, path: str) -> bool:
        return not self.place or f"{path}/".startswith(f"{self.place}/")


def select(workspace: Workspace, path: Path | None, records: Sequence[Record]) -> Selection:
    """Read the instruction files for an import of `path`, or of the whole repository.

    Files that an earlier import was given by name are read again.
    """
    place = _from_root(workspace, path) if path else ""
    tree, named = _to_read(workspace, place, records)
    moved = [record.body for record in records if was_moved(record)]
    return Selection(tree, read_instructions(tree, named, moved, _credentials), place)


def select_passages(workspace: Workspace, records: Sequence[Record]) -> Selection:
    """Read the text that an import of the whole repository would read, without making drafts of it."""
    tree, named = _to_read(workspace, "", records)
    return Selection(tree, read_passages(tree, named, _credentials), "")


@lru_cache(1024)
def _credentials(text: str) -> tuple[tuple[str, str], ...]:
    """Search a text once, however many links lead to it."""
    return tuple(credentials_in(text))


def _to_read(workspace: Workspace, place: str, records: Sequence[Record]) -> tuple[RepoFiles, set[str]]:
    """Return the files to look among, and those to read wherever they are."""
    tree = RepoFiles.of(Path(workspace.root))
    team, personal = (
        {source["resource"] for record in records if record.layer == layer for source in followed(record)}
        for layer in ("team", "personal")
    )
    # The team's records come with a clone, so they cannot ask for what git ignores.
    for folder in sorted({_folder_of(tree, each) for each in (*personal, place) if _is_hidden(tree, each)}):
        tree = tree.including(folder)
    named = {file for file in (*(team & tree.shared), *personal) if not locate(file)}
    if place:
        named |= {place} if (tree.root / place).is_file() else set(filter(is_skill_file, tree.below(place)))
    return tree, named


def is_about_instructions(workspace: Workspace, path: Path) -> bool:
    """Whether a folder is a tool's own, or a package with instructions, and so no folder of notes."""
    if not _is_own_folder(workspace, path):
        return False
    place = _from_root(workspace, path)
    if may_hold_instructions(place):
        return True
    files = RepoFiles.of(Path(workspace.root)).below(place)
    others = [file for file in files if not locate(file)]
    notes = [file for file in others if file.lower().endswith(".md")]
    return len(others) < len(files) and len(notes) * 2 <= len(others)


def instructions_among_notes(workspace: Workspace, path: Path) -> set[str]:
    """The files in a folder of notes that a tool loads or imports.

    Read as notes, they would lose their scope.
    """
    if not _is_own_folder(workspace, path):
        return set()
    selection = select(workspace, path, ())
    inside = {
        name: set(filter(selection.includes, each.needs)) for name, each in selection.found.sources.items()
    }
    if not any(files and locate(name) for name, files in inside.items()):
        return set()
    return {file for files in inside.values() for file in files}


def _is_own_folder(workspace: Workspace, path: Path) -> bool:
    return path.is_dir() and path.resolve().is_relative_to(workspace.root)


def _is_hidden(tree: RepoFiles, path: str) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in tree.ignored_folders)


def _folder_of(tree: RepoFiles, path: str) -> str:
    return path if (tree.root / path).is_dir() else posixpath.dirname(path)


def _from_root(workspace: Workspace, path: Path) -> str:
    """The path from the repository's root.

    Its last name is not resolved, since a link's scope comes from where the link is.
    """
    real = path.resolve() if path.is_dir() and not path.is_symlink() else path.parent.resolve() / path.name
    if not real.is_relative_to(workspace.root):
        raise UserError(
            f"{path} is no memory store that pathrule knows, and instruction files must lie in the "
            f"repository, where they get their scope; copy it into {workspace.root}"
        )
    return os.path.relpath(real, workspace.root).replace(os.sep, "/").removesuffix(".")


def anything_to_import(root: Path) -> bool:
    """Whether an instruction file with text of its own exists, while no record has come from one yet."""
    try:
        tree = RepoFiles.of(root)
        found = discover(tree, (), ImportedDrafts())
    except UserError:
        return False
    if not any(_has_text(each, tree) for each in found):
        return False
    paths = {each.path for each in found}
    records = (load_record(file)[0] for file in Store(str(root)).files())
    return not any(source["resource"] in paths for record in records if record for source in record.sources)


def _has_text(found: DiscoveredFile, tree: RepoFiles) -> bool:
    try:
        return bool(Reader(found, tree, ImportedDrafts()).passages())
    except Unreadable:
        return False
