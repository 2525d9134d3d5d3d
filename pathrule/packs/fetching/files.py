"""Picks a pack's files out of a source. They stay in memory, so nothing is ever unpacked to disk."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.records.layout import FOLDERS

MANIFEST = "pack.toml"
MAX_FILES = 5000
MAX_BYTES = 64 * 2**20
"""Of a download, of an archive once it is unpacked, and of a pack's files together."""

_BELONGS = re.compile(rf"(?is)({'|'.join(FOLDERS.values())})(/.*)?|{re.escape(MANIFEST)}|[^/]+\.md")
_LITTER = (".git", ".DS_Store", "__pycache__")


@dataclass(frozen=True)
class Member:
    """A file of a source, which has not been read yet."""

    size: int
    read: Callable[[], bytes]
    executable: bool = False
    is_regular: bool = True


@dataclass(frozen=True)
class PackFile:
    data: bytes
    executable: bool


def belongs(name: str) -> bool:
    """Whether this path, from a pack's folder, is part of the pack."""
    return bool(_BELONGS.fullmatch(name)) and not any(part in _LITTER for part in name.split("/"))


def pack_files(members: Mapping[str, Member], folder: str) -> dict[str, PackFile]:
    """Read a pack's files, by their path from its folder.

    A repository without record folders offers its own records.
    """
    within = below(members, folder)
    if not is_pack(within):
        within = below(within, STORE) or within
    chosen = {name: member for name, member in sorted(within.items()) if belongs(name)}
    # A CLAUDE.md or README.md is often a link, and no record.
    chosen = {
        name: each
        for name, each in chosen.items()
        if each.is_regular or "/" in name or not name.endswith(".md")
    }
    require_within_limits(len(chosen), sum(member.size for member in chosen.values()))
    for name, member in chosen.items():
        if not member.is_regular:
            raise UserError(f"{name} in the pack is a link or another special file; a pack holds plain files")
    return {name: PackFile(member.read(), member.executable) for name, member in chosen.items()}


def is_pack(names: Iterable[str]) -> bool:
    return any(name.partition("/")[0].lower() in (MANIFEST, *FOLDERS.values()) for name in names)


def below(members: Mapping[str, Member], folder: str) -> dict[str, Member]:
    prefix = f"{folder}/" if folder else ""
    return {name.removeprefix(prefix): member for name, member in members.items() if name.startswith(prefix)}


def require_within_limits(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise UserError(f"the pack has more files than the limit of {MAX_FILES:,}")
    if size > MAX_BYTES:
        raise UserError(f"the pack is larger than the limit of {MAX_BYTES // 2**20} MiB")
