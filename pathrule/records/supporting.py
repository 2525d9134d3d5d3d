"""The files that a skill keeps beside its SKILL.md."""

from __future__ import annotations

import os
from collections.abc import Mapping

from pathrule.errors import UserError
from pathrule.records.files import is_inside, read_limited, write_atomically
from pathrule.records.layout import SKILL_FILE
from pathrule.records.model import Record
from pathrule.records.names import id_key, is_safe_name

MAX_FILES = 2000
MAX_FILE_BYTES = 32 * 2**20


def supporting_files(record: Record) -> dict[str, str]:
    """Each one's place on disk, by its path from the skill's folder. Links that leave it are left out."""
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


def check_files(record: Record, files: Mapping[str, bytes | None]) -> None:
    """Refuse names that would leave the skill's folder, or that some system could not check out."""
    if files and record.type != "skill":
        raise UserError(f"{record.id} is a {record.type}, and only skills have supporting files")
    if len(files) > MAX_FILES:
        raise UserError(f"a skill may have at most {MAX_FILES:,} supporting files")
    seen = {id_key(SKILL_FILE)}
    for name, data in files.items():
        is_safe = all(is_safe_name(part) and part.lower() != ".git" for part in name.split("/"))
        if not is_safe or not is_inside(_place(record.file, name), os.path.dirname(record.file)):
            raise UserError(f"'{name}' cannot be a supporting file; give a plain path within the skill")
        if id_key(name) in seen:
            raise UserError(f"the skill already has a file named like '{name}'; rename it")
        if len(data or b"") > MAX_FILE_BYTES:
            raise UserError(f"'{name}' is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        seen.add(id_key(name))


def write_files(skill_file: str, files: Mapping[str, bytes | None], executable: frozenset[str]) -> None:
    """None deletes a file."""
    for name, data in files.items():
        path = _place(skill_file, name)
        if data is not None:
            write_atomically(path, data, mode=0o777 if name in executable else 0o666)
        elif os.path.lexists(path):
            os.unlink(path)


def _place(skill_file: str, name: str) -> str:
    return os.path.join(os.path.dirname(skill_file), *name.split("/"))
