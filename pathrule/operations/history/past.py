"""The team's records as a commit had them."""

from __future__ import annotations

import os
import re
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pathrule.base import git_log
from pathrule.base.contents import read_blobs
from pathrule.base.errors import UserError
from pathrule.base.git import GitError
from pathrule.base.places import STORE
from pathrule.index.refresh import build_in_memory
from pathrule.operations.history.timeline import Authorship
from pathrule.records.files import is_inside
from pathrule.records.layout import EXTENSIONS

MAX_STORE_BYTES = 2**29

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ].+)?")
_READ = (*(f".{extension}" for extension in EXTENSIONS), "/config.toml")


class PastRecords:
    """The team's records at one commit, as a cache."""

    def __init__(self, root: str, when: str) -> None:
        """`when` is a revision, or a date or time that stands for the branch as it was by then."""
        try:
            (self.commit,) = git_log.log_of(root, [_commit_at(root, when.strip())])
            files, links = _store_files(root, self.commit.hash)
            commits = git_log.log(root, "--name-status", "--no-renames", self.commit.hash, "--", STORE)
        except GitError as error:
            raise UserError(f"the records as of '{when[:80]}' cannot be read: {error}") from None
        self._changed_in = {change.path: each for each in reversed(commits) for change in each.changes}
        with tempfile.TemporaryDirectory(prefix="pathrule-") as folder:
            self._folder = os.path.realpath(folder)
            _unpack(files, self._folder)
            self.cache = build_in_memory(self._folder)
        # The paths that are asked about lie in the real work tree.
        self.cache.root = root
        self.cache.problems += [f"{link} was a link, which is not followed in the past." for link in links]

    def last_change(self, record_id: str, version: str) -> Authorship | None:
        files = (entry.file for entry in self.cache.by_id(record_id) if entry.version == version)
        commit = self._changed_in.get(Path(os.path.relpath(next(files), self._folder)).as_posix())
        return Authorship.of(commit) if commit else None


def _commit_at(root: str, when: str) -> str:
    depth = git_log.depth_of(root)
    if depth in ("none", "empty"):
        raise UserError(f"the past comes from git, and {root} has no commits")
    hint = f" {git_log.SHALLOW}" if depth == "shallow" else ""
    if commit := git_log.resolve(root, when):
        return commit
    if (end := _end_of(when)) is None:
        raise UserError(f"'{when[:80]}' is neither a commit that git knows nor a date like 2026-03-01.{hint}")
    # A side branch's commit was not believed here until it was merged.
    found = git_log.ask(root, "rev-list", "-n1", "--first-parent", f"--min-age={end}", "HEAD", "--").strip()
    if not found:
        raise UserError(f"this branch has no commit as early as {when}.{hint}")
    return found.decode()


def _end_of(when: str) -> int | None:
    """The end of a date or time, in seconds since the epoch. A day counts in full, and in local time."""
    if found := _DATE.fullmatch(when):
        with suppress(ValueError, OverflowError, OSError):
            return max(
                int(datetime.fromisoformat(when if found["time"] else f"{when}T23:59:59").timestamp()), 0
            )
    return None


def _store_files(root: str, commit: str) -> tuple[dict[str, bytes], list[str]]:
    """The content of each file that the cache is made from, and the paths of the links."""
    sizes, links = {}, []
    for line in git_log.ask_fields(root, "ls-tree", "-r", "-z", "--long", commit, "--", STORE):
        facts, _, path = line.partition("\t")
        mode, kind, _, size = facts.split()
        if mode == git_log.LINK_MODE:
            links.append(path)
        elif kind == "blob" and path.lower().endswith(_READ):
            sizes[path] = int(size)
    if sum(sizes.values()) > MAX_STORE_BYTES:
        raise UserError(
            f"the records of {commit[:10]} take over {MAX_STORE_BYTES >> 20} MiB; check it out instead"
        )
    return read_blobs(root, commit, list(sizes)), links


def _unpack(files: dict[str, bytes], folder: str) -> None:
    for path, data in files.items():
        # A commit can be made to hold `..`.
        if is_inside(target := os.path.join(folder, path), folder):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            Path(target).write_bytes(data)
