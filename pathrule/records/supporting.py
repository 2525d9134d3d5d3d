"""The files that a skill keeps beside its SKILL.md."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.records.files import is_inside, read_limited, write_atomically
from pathrule.records.layout import SKILL_FILE
from pathrule.records.model import Record
from pathrule.records.names import folders_of, id_key, is_safe_name

MAX_FILES = 2000
MAX_FILE_BYTES = 32 * 2**20

Files = Mapping[str, bytes | None]
"""Supporting files to write or, for None, to delete."""


def supporting_files(record: Record) -> dict[str, str]:
    """Return each file's place on disk, by its path from the skill's folder. Links that leave it are out."""
    folder = os.path.dirname(record.file)
    found = {}
    for parent, folders, names in os.walk(folder) if record.type == "skill" else ():
        folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
        for path in (os.path.join(parent, name) for name in names):
            if path != record.file and os.path.isfile(path) and is_inside(path, folder):
                found[os.path.relpath(path, folder).replace(os.sep, "/")] = path
    return dict(sorted(found.items()))


def read_supporting_file(record: Record, name: str) -> bytes:
    path = supporting_files(record).get(name)
    if path is None:
        raise UserError(f"{record.id} has no supporting file '{name}'; see `pathrule show {record.id}`")
    return read_limited(path, MAX_FILE_BYTES)


def check_files(record: Record, files: Files) -> None:
    """Refuse names that would leave the skill's folder, or that some system could not check out."""
    if files and record.type != "skill":
        raise UserError(f"{record.id} is a {record.type}, and only skills have supporting files")
    if len(files) > MAX_FILES:
        raise UserError(f"a skill may have at most {MAX_FILES:,} supporting files")
    for name, data in files.items():
        is_safe = all(is_safe_name(part) and part.lower() != ".git" for part in name.split("/"))
        is_own = id_key(name) == id_key(SKILL_FILE)
        if is_own or not is_safe or not is_inside(_place(record.file, name), os.path.dirname(record.file)):
            raise UserError(f"'{name}' cannot be a supporting file; give a plain path within the skill")
        if len(data or b"") > MAX_FILE_BYTES:
            raise UserError(f"'{name}' is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    if files:
        _refuse_clashes(files, supporting_files(record))


def _refuse_clashes(files: Files, present: Collection[str]) -> None:
    """Raise UserError if a new name clashes with another, by case or as a file with a folder."""
    staying = [SKILL_FILE, *(name for name in present if name not in files)]
    after = [*staying, *(name for name, data in files.items() if data is not None)]
    counts = Counter(map(id_key, after))
    folders = {folder for name in counts for folder in folders_of(name)}
    for name, data in files.items():
        key = id_key(name)
        if data is None:
            clashes = any(other.startswith(f"{name}/") for other in staying)
        elif name in present:
            continue
        elif counts[key] > 1:
            raise UserError(f"the skill already has a file named like '{name}'; rename it")
        else:
            clashes = key in folders or not counts.keys().isdisjoint(folders_of(key))
        if clashes:
            raise UserError(
                f"with '{name}', one name would be both a file and a folder; name each file in full"
            )


def replaced_files(record: Record, files: Files) -> dict[str, str]:
    """Return those of `supporting_files` whose present content a write would take away."""
    present = supporting_files(record) if files else {}
    return {
        name: path
        for name, path in present.items()
        if name in files and Path(path).read_bytes() != files[name]
    }


def write_files(skill_file: str, files: Files, executable: frozenset[str]) -> None:
    """Write and delete supporting files. Deletions come first, so that a name can be used again."""
    for name, data in files.items():
        if data is None and os.path.lexists(path := _place(skill_file, name)):
            os.unlink(path)
            with suppress(OSError):  # The first folder that is not empty ends this.
                for folder in folders_of(name):
                    os.rmdir(_place(skill_file, folder))
    for name, data in files.items():
        if data is not None:
            write_atomically(path := _place(skill_file, name), data)
            if name in executable:
                mode = os.stat(path).st_mode
                os.chmod(path, mode | (mode & 0o444) >> 2)


def _place(skill_file: str, name: str) -> str:
    return os.path.join(os.path.dirname(skill_file), *name.split("/"))
