"""Ids, and the names of supporting files: readable, and safe on every file system."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator

from pathrule.base.errors import UserError
from pathrule.base.globs import fold

MAX_NAME_BYTES = 200

_SLUG_CHARACTERS = 56
"""With a number after it, this still fits the 64 characters of an Agent Skill's name."""
_SLUG_BYTES = 120
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]|[. ]$|^ |^$')


def slug(title: str) -> str:
    """Return the title's words in lower case, with hyphens. Only Latin letters lose their accents."""
    letters = unicodedata.normalize("NFKD", re.sub("['’]", "", title)).lower()
    letters = unicodedata.normalize("NFC", re.sub("(?<=[a-z])[\u0300-\u036f]+", "", letters))
    spaced = "".join(each if unicodedata.category(each)[0] in "LNM" else " " for each in letters)
    whole = "-".join(word for word in spaced.split() if any(map(str.isalnum, word)))
    cut = whole[:_SLUG_CHARACTERS].encode()[:_SLUG_BYTES].decode(errors="ignore")
    return cut if cut == whole or whole[len(cut)] == "-" else cut.rsplit("-", 1)[0]


def is_safe_name(name: str) -> bool:
    """Whether Linux, macOS and Windows can all have a file of this name."""
    return not (_UNSAFE.search(name) or _DEVICE.match(name) or len(name.encode()) > MAX_NAME_BYTES)


def folders_of(path: str) -> Iterator[str]:
    """Yield the folders on the way to a relative path with forward slashes, the innermost first."""
    while path := path.rpartition("/")[0]:
        yield path


def id_key(record_id: str) -> str:
    """Return the form in which ids are compared. Those that a disk would take for one name are equal."""
    return fold(record_id, True)


class Ids:
    """Hands out ids that are not taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(id_key, taken))
        self._last_number: dict[str, int] = {}

    def __contains__(self, record_id: str) -> bool:
        return id_key(record_id) in self._taken

    def claim(self, record_id: str) -> str:
        if not is_safe_name(record_id) or record_id.startswith((".", "~$")):
            raise UserError(f"'{record_id[:80]}' cannot be an id, which is a file's name; use a-z, 0-9 and -")
        try:
            os.fsencode(record_id)
        except UnicodeEncodeError:
            raise UserError(
                f"this locale has no file name for the id {record_id}; set PYTHONUTF8=1"
            ) from None
        if record_id in self:
            raise UserError(f"a record with the id {record_id} exists; edit that one, or choose another id")
        self._taken.add(id_key(record_id))
        return record_id

    def for_title(self, title: str, fallback: str) -> str:
        """Claim an id made from the title, or from `fallback` if the title has no letters."""
        candidate = stem = slug(title) or fallback
        while candidate in self or _DEVICE.match(candidate):
            self._last_number[stem] = self._last_number.get(stem, 1) + 1
            candidate = f"{stem}-{self._last_number[stem]}"
        return self.claim(candidate)
