"""What a file holds, in a commit or on the disk. Nothing is read until it is asked for, or kept after."""

from __future__ import annotations

import os
import stat
import sys

from pathrule.base.git import git, git_fields
from pathrule.base.text import BINARY, HEAD_BYTES, UNKNOWN, decode, is_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MOST_BYTES = 8 * 2**20
UNREAD = UNKNOWN.encode()
"""The bytes of a file that exists, but is too large, special or unreadable."""
_MOST_HASHED = 256 * 2**20
_CHUNK = 2**20
_BATCHES_HELD = 16
_PER_CALL = 150 if sys.platform == "win32" else 500
"""Keeps a command line within what the system allows."""
_MANY_A_FOLDER = 8
_SHA1_DIGITS = 40


class Content:
    """One version of a file, as git would store it. A link's content is the path that it holds.

    This class itself stands for a version of which only the size, and perhaps the hash, was noted.
    """

    def __init__(self, size: int, known_hash: str | None = "") -> None:
        self.size = size
        self._hash = known_hash

    def read(self) -> bytes:
        """The bytes, or UNREAD."""
        try:
            return b"".join(self._chunks()) if self.size <= MOST_BYTES else UNREAD
        except OSError:
            return UNREAD

    def text(self) -> str:
        """The text. It is BINARY, for which only the start is read, or UNKNOWN where `read` gives UNREAD."""
        return BINARY if self.is_binary() else decode(self.read())

    def is_binary(self) -> bool:
        try:
            return is_binary(self._head())
        except OSError:
            return False

    def hash(self) -> str:
        """The name that git gives these bytes under SHA-1; "" if they cannot be read, or are too many."""
        if self._hash is None:
            try:
                self._hash = _blob_name(self.size, self._chunks()) if self.size <= _MOST_HASHED else ""
            except OSError:
                self._hash = ""
        return self._hash

    def _head(self) -> bytes:
        raise FileNotFoundError

    def _chunks(self) -> Iterator[bytes]:
        raise FileNotFoundError


def same_bytes(one: Content | None, other: Content | None) -> bool:
    """Whether two versions are known to be equal. None stands for no file."""
    if one is other or one is None or other is None:
        return one is other
    return one.size == other.size and one.hash() == other.hash() != ""


def same_text(one: Content | None, other: Content | None) -> bool:
    """Whether two versions are equal but for line endings, which git may change on checkout."""
    if same_bytes(one, other):
        return True
    if one is None or other is None or one.size == other.size:
        return False
    return (text := one.text()) not in (BINARY, UNKNOWN) and text == other.text()


def _blob_name(size: int, chunks: Iterator[bytes]) -> str:
    try:  # hashlib is quicker, but loading it takes as long as a megabyte does.
        hasher = __import__("_sha1" if size < _CHUNK else "hashlib").sha1()
    except ImportError:
        hasher = __import__("hashlib").sha1()
    hasher.update(b"blob %d\0" % size)
    for chunk in chunks:
        hasher.update(chunk)
    return str(hasher.hexdigest())


def on_disk(path: str) -> Content | None:
    """The content of the file at this path, or None where there is no file."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    except OSError:
        return Content(0)
    if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
        return _File(path, status)
    return None if stat.S_ISDIR(status.st_mode) else Content(0)


class _File(Content):
    def __init__(self, path: str, status: os.stat_result) -> None:
        super().__init__(status.st_size, None)
        self._path = path
        self._is_link = stat.S_ISLNK(status.st_mode)

    def _head(self) -> bytes:
        return next(self._chunks(HEAD_BYTES), b"")

    def _chunks(self, size: int = _CHUNK) -> Iterator[bytes]:
        if self._is_link:
            yield os.fsencode(os.readlink(self._path))
            return
        with open(self._path, "rb", buffering=0) as file:
            while chunk := file.read(size):
                yield chunk


class Blobs:
    """Reads a repository's blobs. Small ones come from git in batches, of which the latest few are held."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._blobs: dict[str, Content] = {}
        self._batches: list[dict[str, int]] = []
        self._room = 0
        self._held: dict[int, dict[str, bytes]] = {}

    def in_commit(self, commit: str, paths: list[str]) -> dict[str, Content]:
        """The content of those paths that are files in the commit (or tree)."""
        contents, wanted, pathspecs = {}, set(paths), _pathspecs(paths) if commit else []
        for start in range(0, len(pathspecs), _PER_CALL):
            some = pathspecs[start : start + _PER_CALL]
            for line in git_fields(self.root, "ls-tree", "-z", "--long", commit, "--", *some):
                facts, _, path = line.partition("\t")
                _, kind, name, size = facts.split()
                if kind == "blob" and path in wanted:
                    contents[path] = self._blobs.get(name) or self._add(name, int(size))
        return contents

    def _add(self, name: str, size: int) -> Content:
        if size > self._room or not self._batches or len(self._batches[-1]) == _PER_CALL:
            self._batches.append({})
            self._room = _CHUNK
        self._batches[-1][name] = size
        self._room -= size
        self._blobs[name] = _Blob(self, name, size, len(self._batches) - 1)
        return self._blobs[name]

    def batch(self, number: int) -> dict[str, bytes]:
        """The bytes of each blob in a batch."""
        sizes, blobs = self._batches[number], self._held.pop(number, {})
        if len(blobs) < len(sizes):
            data, offset = git(self.root, "show", *sizes), 0
            for name, size in sizes.items():
                blobs[name], offset = data[offset : offset + size], offset + size
        if len(self._held) == _BATCHES_HELD:
            del self._held[next(iter(self._held))]
        self._held[number] = blobs
        return blobs


def _pathspecs(paths: list[str]) -> list[str]:
    """Name the paths or, where it has many of them, their folder: git tries each pathspec on each file."""
    folders: dict[str, list[str]] = {}
    for path in paths:
        folders.setdefault(path[: path.rfind("/") + 1], []).append(path)
    named = (files if len(files) < _MANY_A_FOLDER else [folder or "."] for folder, files in folders.items())
    return [f":(literal){name}" for names in named for name in names]


class _Blob(Content):
    def __init__(self, blobs: Blobs, name: str, size: int, batch: int) -> None:
        super().__init__(size, name if len(name) == _SHA1_DIGITS else None)
        self._blobs, self._name, self._batch = blobs, name, batch

    def _head(self) -> bytes:
        if self.size <= _CHUNK:
            return next(self._chunks())
        return git(self._blobs.root, "cat-file", "blob", self._name, most_bytes=HEAD_BYTES)

    def _chunks(self) -> Iterator[bytes]:
        if self.size <= _CHUNK:
            yield self._blobs.batch(self._batch)[self._name]
        elif self.size <= MOST_BYTES:
            yield git(self._blobs.root, "cat-file", "blob", self._name)
        else:
            raise OSError("too large to read")


def read_blobs(root: str, commit: str, paths: list[str]) -> dict[str, bytes]:
    """The bytes of those paths that are files in the commit (or tree). It is for a few files."""
    return {path: content.read() for path, content in Blobs(root).in_commit(commit, paths).items()}


def read_file(path: str) -> bytes | None:
    """The bytes that git would store for a file, or None where there is no file."""
    content = on_disk(path)
    return None if content is None else content.read()
