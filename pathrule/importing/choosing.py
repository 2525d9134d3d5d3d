"""Which instruction files one import reads, and which of them it is about."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.importing.instructions.harvest import Instructions, read_instructions
from pathrule.importing.instructions.locations import is_skill_file, locate, may_hold_instructions
from pathrule.importing.instructions.tree import RepoFiles
from pathrule.importing.tracking import followed, was_moved
from pathrule.records.credentials import credentials_in
from pathrule.records.model import Record
from pathrule.workspace import Workspace


@dataclass(frozen=True)
class Choice:
    """All files are read in any case, since a record's scope may come from several."""

    tree: RepoFiles
    found: Instructions
    place: str

    def includes(self, path: str) -> bool:
        return not self.place or f"{path}/".startswith(f"{self.place}/")


def choose(workspace: Workspace, path: Path | None, records: Sequence[Record]) -> Choice:
    """Files that an earlier import was given by name are read again."""
    tree = RepoFiles.of(Path(workspace.root))
    place = _from_root(workspace, path) if path else ""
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
    moved = [record.body for record in records if was_moved(record)]
    return Choice(tree, read_instructions(tree, named, moved, credentials_in), place)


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
    """The files of a folder that a tool loads or imports. Read as notes, they would lose their scope."""
    if not _is_own_folder(workspace, path):
        return set()
    choice = choose(workspace, path, ())
    inside = {name: set(filter(choice.includes, each.needs)) for name, each in choice.found.sources.items()}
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
    """The last name stays as typed: a link's scope comes from where the link is."""
    real = path.resolve() if path.is_dir() and not path.is_symlink() else path.parent.resolve() / path.name
    if not real.is_relative_to(workspace.root):
        raise UserError(
            f"{path} is no memory store that pathrule knows, and instruction files must lie in the "
            f"repository, where they get their scope; copy it into {workspace.root}"
        )
    return os.path.relpath(real, workspace.root).replace(os.sep, "/").removesuffix(".")
