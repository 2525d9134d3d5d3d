"""The store that is being read, and what is found in it."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from pathrule.base.errors import UserError
from pathrule.importing.drafts import ImportedDrafts
from pathrule.records.decoding import NotText, decode
from pathrule.records.files import is_inside, read_limited
from pathrule.records.model import Bundle
from pathrule.records.names import folders_of

MAX_FOLDER_FILES = 100_000

_NEVER_NOTES = ("node_modules", "__pycache__")


@dataclass
class ExternalMemory:
    """One memory of another tool, before it has an id."""

    file: str
    title: str
    body: str
    key: str = ""
    """What tells it from the others in its file."""
    line: int = 0
    names: list[str] = field(default_factory=list)
    """What the store's links may call it, the surest name first."""
    values: dict[str, Any] = field(default_factory=dict)
    """What seems to be fields of our header, as plain JSON values."""
    extra: dict[str, Any] = field(default_factory=dict)
    relations: list[tuple[str, str]] = field(default_factory=list)
    """Each relation, and a name of its target."""


@dataclass(frozen=True)
class ExportedRecord:
    """A record that pathrule wrote, which keeps its id and layer."""

    file: str
    bundle: Bundle
    line: int = 0
    names: tuple[str, ...] = ()
    relations: tuple[tuple[str, str], ...] = ()
    """Those that another tool added since."""


Found = list[ExternalMemory | ExportedRecord]
Rows = list[tuple[int, Any]]
"""The JSON values of a file, each with its line."""


@dataclass(frozen=True)
class Origin:
    """The store that is being read. It collects the drafts and notes."""

    path: str
    root: str
    result: ImportedDrafts = field(default_factory=ImportedDrafts)
    taken: Collection[str] = ()
    """The files, from the root, that are imported as instructions instead."""

    def __post_init__(self) -> None:
        if self.in_repository(self.path) and not is_inside(self.path, self.root):
            raise UserError(
                f"{self.shown(self.path)} is a link out of the repository; "
                "to import its target, give the target's own path"
            )

    def in_repository(self, file: str) -> bool:
        return file.startswith(os.path.join(self.root, ""))

    def shown(self, file: str) -> str:
        return _relative(file, self.root) if self.in_repository(file) else file

    def resource(self, file: str) -> str:
        """A name for `sources`. It gets committed, so it holds no path of this machine."""
        if self.in_repository(file):
            return self.shown(file)
        return f"external:{_relative(file, os.path.dirname(self.path))}"

    def skip(self, file: str, reason: str, line: int = 0) -> None:
        self.result.skip(self.shown(file), reason, line)

    def guess(self, file: str, reason: str, line: int = 0) -> None:
        self.result.guess(self.shown(file), reason, line)

    def data(self, file: str, limit: int) -> bytes:
        """A file's bytes. Raises UserError, with a reason that fits a note."""
        if not is_inside(file, self.path):
            raise UserError("it is a link that leads out of the store")
        try:
            return read_limited(file, limit)
        except OSError as error:
            raise UserError(str(error.strerror)) from None

    def text(self, file: str, limit: int) -> str:
        try:
            decoded = decode(self.data(file, limit))
        except NotText as error:
            raise UserError(str(error)) from None
        if decoded.is_guess:
            self.guess(file, "it is not UTF-8, and was read as Windows-1252")
        return decoded.text

    def walk(self) -> Iterator[str]:
        """The folder's files, in one order everywhere. Linked and hidden folders count as files."""
        count, taken = 0, {place for path in self.taken for place in (path, *folders_of(path))}
        for parent, folders, names in os.walk(self.path, onerror=self._unlisted):
            closed = [name for name in folders if _is_closed(os.path.join(parent, name))]
            folders[:] = sorted(set(folders) - set(closed))
            if (count := count + len(names) + len(folders)) > MAX_FOLDER_FILES:
                raise UserError(
                    f"{self.shown(self.path)} holds over {MAX_FOLDER_FILES:,} files; import a part of it"
                )
            files = (os.path.join(parent, name) for name in sorted(names + closed) if name != ".git")
            yield from (file for file in files if self.shown(file) not in taken)

    def _unlisted(self, error: OSError) -> None:
        self.skip(error.filename, f"it cannot be listed: {error.strerror}")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(f"line {error.lineno} is not valid JSON ({error.msg}); correct it") from None
    except (ValueError, RecursionError):
        raise UserError("it nests too deeply, or holds too long a number") from None


def as_text(value: object) -> str:
    """A value as text, where a store has something else in place of a string."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def listed(value: object) -> list[Any]:
    """A value as a list: None is an empty one, and any other single value a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _is_closed(folder: str) -> bool:
    name = os.path.basename(folder)
    return name.startswith(".") or name in _NEVER_NOTES or os.path.islink(folder)


def _relative(file: str, folder: str) -> str:
    return os.path.relpath(file, folder).replace(os.sep, "/")
