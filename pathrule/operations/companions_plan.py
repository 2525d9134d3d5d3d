"""Compares the companions on disk with those that the records call for, and makes up the difference."""

import contextlib
import os
import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.base.stamps import settled_stamp, stamp_of
from pathrule.base.text import decode
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.clients.companions import agents_block
from pathrule.clients.companions.generated import AGENTS, AGENTS_BYTES_READ, AGENTS_FILE, MARKER, rule_folder
from pathrule.clients.companions.rule_files import guide_file, record_files
from pathrule.clients.file_changes import MAX_FILE_BYTES, remove_empty_folders
from pathrule.index.summary import Known
from pathrule.records.files import is_inside, read_limited, temporary_name, write_atomically

_SECOND_CHOICE = ".generated"

Verified = dict[str, tuple[str, dict[str, int]]]
"""For each record's file: its version, and the stamps that its rule files had when they were right."""


@dataclass
class CompanionPlan:
    """The edits that bring companions up to date."""

    root: str
    edits: dict[str, str | None] = field(default_factory=dict)
    """The text that each file is to have, by its path from the root. None stands for no file."""
    warnings: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    """Why a companion that is switched on was left as it is."""
    verified: dict[str, Verified] = field(default_factory=dict)
    """By folder. What an earlier plan verified is not worked out again while its stamps hold."""

    def include(self, companion: str, cache: Cache) -> None:
        try:
            if companion == AGENTS:
                self._include_block(cache)
            else:
                self._include_folder(companion, cache)
        except UserError as error:
            self.obstacles.append(str(error))

    def exclude(self, companion: str) -> None:
        if companion != AGENTS:
            for place in rule_folder(companion).places:
                self._clear(companion, place)
            return
        try:
            old = _agents_text(self.root)
        except UserError:
            return  # We never wrote there.
        try:
            if (new := agents_block.without_block(old)) != old:
                self.edits[AGENTS_FILE] = new if new or Path(self.root, AGENTS_FILE).is_symlink() else None
        except UserError as error:
            self.warnings.append(str(error))

    def apply(self) -> None:
        """Make the edits.

        Removals come last, so that a record on the move is never missing.
        """
        for name, text in sorted(self.edits.items(), key=lambda edit: edit[1] is None):
            path = os.path.join(self.root, name)
            if text is None:
                Path(path).unlink(missing_ok=True)
                remove_empty_folders(Path(self.root), name)
            elif name == AGENTS_FILE:
                write_atomically(path, text.encode(errors="surrogateescape"))
            else:
                _replace(path, text.encode())

    def _include_block(self, cache: Cache) -> None:
        old = _agents_text(self.root)
        new = agents_block.with_block(old, agents_block.block(filter(_is_published, cache.entries())))
        if new != old:
            self.edits[AGENTS_FILE] = new
        if len(new.encode(errors="surrogateescape")) > AGENTS_BYTES_READ:
            self.warnings.append(f"{AGENTS_FILE} is over {AGENTS_BYTES_READ:,} bytes; Codex reads no further")

    def _include_folder(self, companion: str, cache: Cache) -> None:
        folder = _Folder(self.root, companion, rule_folder(companion).place_in(self.root))
        earlier, verified = self.verified.get(folder.place, {}), {}
        folder.require(guide_file(companion))
        known: Known = cache.part("files")
        for file, (_, version, number, _) in known.items():
            was, stamps = earlier.get(file, ("", None))
            if stamps is None or was != version or not folder.keep(stamps):
                entries = filter(_is_published, cache.by_number([number]))
                stamps = folder.require(next((record_files(companion, entry) for entry in entries), {}))
            if stamps is not None:
                verified[file] = version, stamps
        self.verified[folder.place] = verified
        self.edits |= folder.edits | dict.fromkeys(folder.leftovers())
        self.warnings += folder.warnings
        for place in rule_folder(companion).places:
            if os.path.realpath(os.path.join(self.root, place)) != os.path.realpath(folder.path):
                self._clear(companion, place)

    def _clear(self, companion: str, place: str) -> None:
        with contextlib.suppress(UserError):  # We never wrote there.
            self.edits |= dict.fromkeys(_Folder(self.root, companion, place).leftovers())


class _Folder:
    """A client's folder of rules. A file is ours only if it has both one of our names and our marker."""

    def __init__(self, root: str, companion: str, place: str) -> None:
        self.place = place
        self.path = _reachable(root, place)
        self.edits: dict[str, str] = {}
        self.warnings: list[str] = []
        self._layout = rule_folder(companion)
        self._needed: set[str] = set()
        self._now = time.time_ns()
        try:
            self._names = sorted(filter(self._layout.is_our_name, os.listdir(self.path)))
        except FileNotFoundError:
            self._names = []
        except OSError as error:
            raise UserError(f"{place} cannot be listed: {error.strerror}. Make it a folder") from None

    def keep(self, stamps: dict[str, int]) -> bool:
        """Keep these files, if they still have their stamps."""
        try:
            unchanged = all(stamp_of(os.lstat(f"{self.path}/{name}")) == was for name, was in stamps.items())
        except OSError:
            return False
        self._needed.update(stamps if unchanged else ())
        return unchanged

    def require(self, texts: dict[str, str]) -> dict[str, int] | None:
        """Plan these files, given by their stems. Returns their stamps if all is well with them already."""
        stamps = {}
        for stem, text in texts.items():
            name = first_choice = stem + self._layout.suffix
            old, stamp = self._ours(name)
            if old is None:
                name = stem + _SECOND_CHOICE + self._layout.suffix
                old, _ = self._ours(name)
                if old is None:
                    raise UserError(f"{self.place}/{name} is not pathrule's, yet has its name. Rename it")
                self.warnings.append(f"{self.place}/{first_choice} is not pathrule's, so {name} is used")
            self._needed.add(name)
            if old != text:
                self.edits[f"{self.place}/{name}"] = text
            elif name == first_choice:
                stamps[name] = stamp
        return stamps if len(stamps) == len(texts) else None

    def leftovers(self) -> Iterator[str]:
        return (
            f"{self.place}/{name}" for name in self._names if name not in self._needed and self._ours(name)[0]
        )

    def _ours(self, name: str) -> tuple[str | None, int]:
        """A file's text and stamp. The text is empty if there is no file, and None if it is a user's."""
        path = os.path.join(self.path, name)
        try:
            status = os.lstat(path)
            text = decode(read_limited(path, MAX_FILE_BYTES)) if stat.S_ISREG(status.st_mode) else None
        except FileNotFoundError:
            return "", 0
        except OSError:
            return None, 0
        is_ours = text is not None and (not text or MARKER in text.split("\n"))
        return text if is_ours else None, settled_stamp(status, self._now)


def _is_published(entry: CachedRecord) -> bool:
    return entry.layer == "team" and entry.in_force


def _reachable(root: str, name: str) -> str:
    path = os.path.join(root, name)
    if not is_inside(path, root) or any(is_inside(path, os.path.join(root, own)) for own in (".git", STORE)):
        raise UserError(f"{name} leads through a link to {os.path.realpath(path)}. Remove the link")
    return path


def _agents_text(root: str) -> str:
    """The text of AGENTS.md. Bytes that are not UTF-8 survive the round trip."""
    path = _reachable(root, AGENTS_FILE)
    if not os.path.realpath(path).lower().endswith(".md"):
        raise UserError(f"{AGENTS_FILE} is a link to a file that is not Markdown. Remove the link")
    try:
        text = read_limited(path, MAX_FILE_BYTES).decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise UserError(f"{AGENTS_FILE} cannot be read: {error.strerror}") from None
    if "\0" in text:
        raise UserError(f"{AGENTS_FILE}:1: not UTF-8 text. Save it as UTF-8")
    if "\n" not in text and text.endswith(".md") and os.path.isfile(os.path.join(root, text)):
        raise UserError(
            f"{AGENTS_FILE} is a link checked out as a file. Set core.symlinks in git, and restore it"
        )
    return text


def _replace(path: str, data: bytes) -> None:
    """Replace a file by renaming, without waiting for the disk.

    Unlike a record, a rule file can be made again, and there may be thousands.
    """
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = Path(temporary_name(folder))
    try:
        temporary.write_bytes(data)
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
