"""Takes the records out of a repository, in a form that `pathrule import` reads back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.importing.stores import jsonl, markdown, memory_server, okf
from pathrule.importing.stores.origin import Origin
from pathrule.records.files import is_inside, write_atomically
from pathrule.records.layout import FOLDERS, scan
from pathrule.records.model import Bundle, Problem
from pathrule.records.portable import bundle_of
from pathrule.records.reader import load_record
from pathrule.workspace import Workspace

Format = Literal["jsonl", "okf", "memory-server"]


class ExportReport(BaseModel):
    format: Format
    output: str
    record_count: int
    notices: list[str]
    """What is left out, or was read by a guess."""


@dataclass(frozen=True)
class Export:
    bundles: list[Bundle]
    problems: list[str]

    def text(self, form: Format) -> str:
        if form == "okf":
            raise UserError("an Open Knowledge Format bundle is a folder; name one with --output")
        return jsonl.write(self.bundles) if form == "jsonl" else memory_server.write(self.bundles)


def gather(workspace: Workspace, *, personal: bool = False) -> Export:
    """Load the team's records, whatever their status. `personal` adds the user's own, global ones too."""
    bundles, problems = [], []
    for layer_folder in workspace.store.layer_folders:
        if layer_folder.layer not in workspace.layers or not (personal or layer_folder.layer == "team"):
            continue
        listing = scan(layer_folder)
        problems += listing.problems
        for file in listing.files:
            record, faults = load_record(file)
            problems += faults
            try:
                bundles += [bundle_of(record)] if record else []
            except OSError as error:
                message = f"{file.id} is not exported: {error.strerror}"
                problems.append(Problem(error.filename, 0, message, "Correct or remove this file"))
    bundles.sort(key=lambda bundle: (bundle.record.layer != "team", bundle.record.id))
    return Export(bundles, [str(replace(each, file=workspace.shown(each.file))) for each in problems])


def save(
    workspace: Workspace, export: Export, form: Format, typed: str, *, force: bool = False
) -> ExportReport:
    target = os.path.abspath(os.path.join(workspace.cwd, typed))
    _require_writable(workspace, target, typed, is_folder=form == "okf", force=force)
    is_private = any(bundle.record.layer != "team" for bundle in export.bundles)
    if form == "okf":
        _save_folder(okf.write(export.bundles), Origin(target, workspace.root), is_private)
    else:
        write_atomically(target, export.text(form).encode(), mode=_mode(is_private))
    return ExportReport(format=form, output=typed, record_count=len(export.bundles), notices=export.problems)


def _require_writable(workspace: Workspace, target: str, typed: str, *, is_folder: bool, force: bool) -> None:
    if workspace.shown(target) != target and not is_inside(target, workspace.root):
        raise UserError(f"a link takes {typed} out of the repository; give the target's own path")
    if any(is_inside(target, os.path.join(workspace.root, name)) for name in (STORE, ".git")):
        raise UserError(f"an export does not belong in {STORE}/ or .git/; choose another place")
    if not os.path.lexists(target):
        return
    if not (os.path.isdir(target) if is_folder else os.path.isfile(target)):
        raise UserError(
            f"{typed} exists, and is no {'folder' if is_folder else 'regular file'}; choose another name"
        )
    if not force and not (is_folder and not os.listdir(target)):
        raise UserError(f"{typed} exists already; add --force to overwrite it, or choose another name")


def _save_folder(folder: okf.Folder, place: Origin, is_private: bool) -> None:
    files = {os.path.join(place.path, *name.split("/")): name for name in folder.files}
    for path, name in files.items():
        if not is_inside(path, place.path):
            raise UserError(f"a link takes {name} out of {place.shown(place.path)}; remove the link")
    # First, so that a name which differs only in case is not removed after it was written.
    for path in set(_earlier_export(place)) - files.keys():
        os.unlink(path)
    for path, name in files.items():
        write_atomically(path, folder.files[name], mode=_mode(is_private, name in folder.executable))


def _earlier_export(place: Origin) -> Iterator[str]:
    """The files that an earlier export wrote into this folder.

    They are deleted, or records removed since would come back. What others put in the bundle stays.
    """
    for file in (file for folder in FOLDERS.values() for file in Path(place.path, folder).glob("*.md")):
        page = markdown.read_page(place, str(file))
        if page and (supporting := okf.written_files(page[0])) is not None:
            paths = [str(file), *(os.path.normpath(os.path.join(place.path, name)) for name in supporting)]
            yield from (path for path in paths if os.path.isfile(path) and is_inside(path, place.path))


def _mode(is_private: bool, is_executable: bool = False) -> int:
    return (0o777 if is_executable else 0o666) & (0o700 if is_private else 0o777)
