"""Where a pack comes from. A manifest comes with a clone, so its source is vetted just as a typed one is."""

from __future__ import annotations

import os
import posixpath
import re
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.records.files import is_inside

BUILT_IN = Path(__file__).parent.with_name("builtin")

Kind = Literal["builtin", "folder", "git", "archive"]

_ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tar\.gz|tgz)$")
_HOST = r"(?:\w[\w.-]*|\[[0-9A-Fa-f:]+\])"
_HTTPS = re.compile(rf"https://{_HOST}(?::[0-9]{{1,5}})?/[^\s#]*", re.ASCII)
_SSH = re.compile(
    rf"ssh://(?:\w[\w.-]*@)?{_HOST}(?::[0-9]{{1,5}})?/[\w~][^\s#]*|\w[\w.-]*@{_HOST}:[\w~/][^\s#]*", re.ASCII
)
_ANY_URL = re.compile(r"[^/\\]{2,}:")
"""What git takes for one. A single letter is a Windows drive."""
_LOGIN = re.compile(r"https?://[^/]*@|\w+://[^/@]*:[^/@]*@")
_REF = re.compile(r"(?!.*\.\.)\w[\w./+@-]{0,250}")


class PackSource(BaseModel):
    kind: Kind
    location: str
    """A built-in pack's name, a URL, or a path from the repository's root."""
    folder: str = ""
    """Where the pack lies within that."""
    ref: str = ""
    """The branch, tag or commit that an update fetches. Empty for the default branch."""
    commit: str = ""
    sha256: str = ""

    def __str__(self) -> str:
        details = {"folder": self.folder, "commit": self.commit, "sha256": self.sha256}
        details = {"ref": "" if self.ref == self.commit else self.ref, **details}
        place = f"the built-in pack {self.location}" if self.kind == "builtin" else self.location
        return ", ".join([place, *(f"{name} {value}" for name, value in details.items() if value)])

    @property
    def is_url(self) -> bool:
        return bool(_ANY_URL.match(self.location))

    @property
    def likely_name(self) -> str:
        path = self.folder or self.location.partition("?")[0]
        return _ARCHIVE_SUFFIX.sub("", re.split("[/:]", path.rstrip("/"))[-1].removesuffix(".git"))

    def path(self, root: str) -> str:
        """The folder of a source that is no URL."""
        return os.path.normpath(os.path.join(BUILT_IN if self.kind == "builtin" else root, self.location))

    def reaches_out(self, root: str) -> bool:
        """Whether reading it runs git, uses the network, or leaves the repository."""
        return self.kind != "builtin" and not (self.kind == "folder" and is_inside(self.path(root), root))

    def vetted(self) -> PackSource:
        """Return the source if it is safe to fetch. Raises UserError if not."""
        if not (self.location + self.folder + self.ref).isprintable():
            raise UserError("a pack's source cannot hold control characters")
        self._vet_location()
        if self.ref and not (self.kind == "git" and _REF.fullmatch(self.ref)):
            raise UserError(f"--ref takes a branch, tag or commit of a git source, and not '{self.ref[:80]}'")
        if self.sha256 and not (self.kind == "archive" and re.fullmatch("[0-9a-f]{64}", self.sha256)):
            raise UserError("--sha256 takes the 64 hexadecimal digits of an https archive's checksum")
        if self.folder and re.search(r"[:\\]|(^|/)(\.\.)?(/|$)", self.folder):
            raise UserError(
                f"the folder '{self.folder}' is not within the source; give a plain relative path"
            )
        return self

    def _vet_location(self) -> None:
        if _LOGIN.match(self.location):
            raise UserError(
                "the URL holds a login, and would be committed; use ssh or git's credential helper"
            )
        is_https = bool(_HTTPS.fullmatch(self.location))
        fits = {
            "builtin": self.location in built_in_names(),
            "folder": not self.is_url,
            "git": is_https or bool(_SSH.fullmatch(self.location)) or not self.is_url,
            "archive": is_https,
        }
        if not fits[self.kind]:
            raise UserError(
                f"'{self.location[:200]}' is no source of a pack; give a built-in pack's name, a folder, "
                "a git URL (https or ssh, with --ref for a version) or an https archive"
            )


def built_in_names() -> list[str]:
    return sorted(file.parent.name for file in BUILT_IN.glob("*/pack.toml"))


def typed_source(
    typed: str, cwd: str, root: str, *, ref: str = "", sha256: str = "", folder: str = ""
) -> PackSource:
    """The source that a user's text names.

    A built-in pack's name wins over a folder's, which `./` then names.
    """
    kind: Kind
    location = typed.removeprefix("git+")
    if typed in built_in_names():
        kind = "builtin"
    elif location.startswith("file://"):
        kind, location = "git", _from_root(url2pathname(location.removeprefix("file://")), cwd, root)
    elif _ANY_URL.match(location):
        kind = "archive" if sha256 or _names_an_archive(location) else "git"
    else:
        kind = "git" if ref or typed.rstrip("/\\").endswith(".git") else "folder"
        location = _from_root(typed, cwd, root)
    folder = posixpath.normpath(folder.replace("\\", "/"))
    details = {"ref": ref, "sha256": sha256.lower(), "folder": "" if folder == "." else folder}
    return PackSource(kind=kind, location=location, **details).vetted()


def _names_an_archive(url: str) -> bool:
    try:
        return bool(_ARCHIVE_SUFFIX.search(urlsplit(url).path))
    except ValueError:
        return False


def _from_root(typed: str, cwd: str, root: str) -> str:
    """A folder's path as a manifest keeps it: relative wherever it can be, since it gets committed."""
    path = os.path.normpath(os.path.join(cwd, os.path.expanduser(typed)))
    if not os.path.isdir(path):
        raise UserError(f"{typed} is neither a folder nor a built-in pack ({', '.join(built_in_names())})")
    try:
        relative = os.path.relpath(path, root).replace(os.sep, "/")
    except ValueError:
        return path
    return f"./{relative}" if _ANY_URL.match(relative) else relative
