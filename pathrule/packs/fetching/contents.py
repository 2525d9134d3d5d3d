"""Fetches a pack, and reads its records."""

from __future__ import annotations

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pathrule.base.errors import UserError
from pathrule.packs.fetching import from_archive, from_folder, from_git
from pathrule.packs.fetching.files import MANIFEST, PackFile
from pathrule.packs.fetching.source import PackSource
from pathrule.records.decoding import NotText, decode
from pathrule.records.extra import extra_in
from pathrule.records.layout import EXTENSIONS, SKILL_FILE, TYPES, RecordFile
from pathrule.records.model import Bundle, RecordType
from pathrule.records.names import id_key
from pathrule.records.reader import parse_record

MAX_RECORDS = 1000

_STATED_TYPE = re.compile(r"""(?i)\s*---\n(?:(?!---).*\n)*?type: *["']?(rule|memory)\b""")


@dataclass(frozen=True)
class Pack:
    """A fetched pack: its source, its description and its records."""

    source: PackSource
    """With its pin."""
    name: str
    description: str
    bundles: list[Bundle]
    notes: list[str]
    """What was left out, or read by a guess."""


def fetch(source: PackSource, root: str) -> Pack:
    """Read a pack from its source. Nothing else reaches a pack's source."""
    source = source.vetted()
    if source.kind == "archive":
        files, sha256 = from_archive.read(source.location, source.sha256, source.folder)
        source = source.model_copy(update={"sha256": sha256})
    elif source.kind == "git":
        url = source.location if source.is_url else source.path(root)
        files, commit = from_git.read(url, source.ref, source.folder)
        names_it = len(source.ref) >= 7 and commit.startswith(source.ref.lower())
        source = source.model_copy(update={"commit": commit, "ref": commit if names_it else source.ref})
    else:
        files = from_folder.read(source.path(root), source.folder)
    return _read(source, files)


def _read(source: PackSource, files: Mapping[str, PackFile]) -> Pack:
    about = _about(files)
    listed = list(_record_files(files))
    if not listed:
        raise UserError(f"{source} holds no records; a pack keeps them in memories/, rules/ and skills/")
    if len(listed) > MAX_RECORDS:
        raise UserError(f"the pack has more records than the limit of {MAX_RECORDS:,}")
    bundles: dict[str, Bundle] = {}
    notes = [f"`{key}` in {MANIFEST} has no effect." for key in about if key not in ("name", "description")]
    unused = dict.fromkeys(name for name in files if "/" in name)
    for file in listed:
        record, problems = parse_record(files[file.path].data, file)
        if record is None:
            raise UserError(f"the pack cannot be used: {problems[0]}")
        if id_key(file.id) in bundles:
            raise UserError(f"the pack cannot be used: two of its records have the id {file.id}")
        own = _supporting_files(files, file)
        bundles[id_key(file.id)] = Bundle(
            replace(record, file="", version=""),
            {name: files[path].data for name, path in own.items()},
            frozenset(name for name, path in own.items() if files[path].executable),
            extra_in(files[file.path].data, file.id),
        )
        notes += map(str, problems)
        for path in (file.path, *own.values()):
            unused.pop(path, None)
    notes += [f"{name} is part of no record, and is left out." for name in unused if "/." not in name]
    name, description = about.get("name") or source.likely_name, about.get("description", "")
    return Pack(source, str(name), str(description), list(bundles.values()), notes)


def _about(files: Mapping[str, PackFile]) -> dict[str, object]:
    manifest = next((file for name, file in files.items() if name.lower() == MANIFEST), None)
    try:
        table = tomllib.loads(decode(manifest.data).text) if manifest else {}
    except (ValueError, RecursionError) as error:
        raise UserError(f"the pack's {MANIFEST} cannot be read: {error}") from None
    return {key.lower(): value for key, value in table.items()}


def _record_files(files: Mapping[str, PackFile]) -> Iterator[RecordFile]:
    skills: tuple[str, ...] = ()
    for path in sorted(files, key=lambda path: (path.count("/"), path)):
        top, *inner = parts = path.split("/")
        stem, suffix = posixpath.splitext(parts[-1])
        kind = TYPES.get(top.lower()) if inner else _stated_type(files[path].data)
        if any(part.startswith(".") for part in parts) or path.startswith(skills):
            continue
        if kind == "skill" and len(inner) > 1 and parts[-1].lower() == SKILL_FILE.lower():
            skills += (path.removesuffix(parts[-1]),)
            yield RecordFile(path, parts[-2], kind, "team")
        elif kind and kind != "skill" and suffix[1:].lower() in EXTENSIONS:
            yield RecordFile(path, stem, kind, "team")


def _stated_type(data: bytes) -> RecordType | None:
    """The type in a file's header. A file beside the record folders is a record only if it has one."""
    try:
        found = _STATED_TYPE.match(decode(data).text.strip()[:10_000])
    except NotText:
        return None
    return None if not found else "rule" if found[1].lower() == "rule" else "memory"


def _supporting_files(files: Mapping[str, PackFile], main: RecordFile) -> dict[str, str]:
    """The path in the pack of each of a skill's files, by its path in the skill."""
    folder = f"{posixpath.dirname(main.path)}/"
    paths = [path for path in files if path.startswith(folder)] if main.type == "skill" else []
    return {path.removeprefix(folder): path for path in paths if path != main.path}
