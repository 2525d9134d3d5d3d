"""A pack in a git repository. Nothing is checked out, so no hook, filter or submodule comes into play."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git_program
from pathrule.packs.fetching.files import MAX_BYTES, Member, PackFile, pack_files

TIMEOUT = 300
MAX_FETCHED_BYTES = 4 * MAX_BYTES
"""A pack may be a small part of its repository."""

_OF_ANOTHER_REPOSITORY = re.compile(
    "GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|GRAFT_FILE|.*OBJECT_DIRECTOR.*|QUARANTINE_PATH)"
)
_SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", "-c", "maintenance.auto=false")
_EVERYTHING = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


class _Refused(UserError):
    """git exited with an error."""


def read(url: str, ref: str, folder: str) -> tuple[dict[str, PackFile], str]:
    """The pack's files, and the commit that they are of. `url` and `ref` have been vetted."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        git = _Scratch(Path(scratch))
        try:
            commit = git.fetch(url, ref or "HEAD")
        except _Refused as error:
            raise UserError(f"git cannot fetch {ref or 'the default branch'} of {url}: {error}") from None
        return pack_files(git.members(commit), folder), commit


class _Scratch:
    """A bare repository of our own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.env = {
            name: value for name, value in os.environ.items() if not _OF_ANOTHER_REPOSITORY.fullmatch(name)
        }
        self.env |= {"GIT_ALLOW_PROTOCOL": "https:ssh:file", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
        if not sys.stdin.isatty():
            self.env["GIT_TERMINAL_PROMPT"] = "0"
        self.run("init", "--quiet", "--bare", "--template=")

    def fetch(self, url: str, ref: str) -> str:
        fetch, wanted = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules"), "FETCH_HEAD"
        try:
            self.run(*fetch, "--depth=1", "--", url, ref)
        except _Refused as error:
            # No server knows a commit by its first digits, and a file server sends whole histories only.
            if re.fullmatch("[0-9a-fA-F]{7,40}", ref):
                self.run(*fetch, "--", url, *_EVERYTHING)
                wanted = ref
            elif "shallow" in str(error):
                self.run(*fetch, "--", url, ref)
            else:
                raise
        return self.run("rev-parse", "--verify", f"{wanted}^{{commit}}").decode().strip()

    def members(self, commit: str) -> dict[str, Member]:
        members = {}
        for row in self.run("ls-tree", "-r", "-l", "-z", commit).split(b"\0")[:-1]:
            facts, _, name = row.decode("utf-8", "replace").partition("\t")
            mode, _, blob, size = facts.split()
            content = partial(self.run, "cat-file", "blob", blob)
            members[name] = Member(
                int(size) if size.isdigit() else 0, content, mode == "100755", mode[:3] == "100"
            )
        return members

    def run(self, *arguments: str) -> bytes:
        """Run git, and return its output. It is stopped once it takes too long, or fills too much disk."""
        try:
            command = [git_program(), "--git-dir=repository", *_SETTINGS, *arguments]
        except GitError as error:
            raise UserError(f"{error}; install it, or use an archive") from None
        printed, complaints = self.folder / "out", self.folder / "err"
        with printed.open("wb") as out, complaints.open("wb") as err:
            child = subprocess.Popen(
                command, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )
        try:
            self._watch(child)
        finally:
            child.kill()
            child.wait()
        if child.returncode:
            raise _Refused(" ".join(complaints.read_text("utf-8", "replace").split())[:500])
        return printed.read_bytes()

    def _watch(self, child: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + TIMEOUT
        while child.returncode is None:
            if time.monotonic() > deadline:
                raise UserError(f"git did not finish within {TIMEOUT} s; check the connection")
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.2)
            if self._size() > MAX_FETCHED_BYTES:
                raise UserError(
                    f"the repository is larger than the limit of {MAX_FETCHED_BYTES // 2**20} MiB"
                )

    def _size(self) -> int:
        size = 0
        for parent, _, names in os.walk(self.folder):
            for name in names:
                with suppress(FileNotFoundError):
                    size += os.lstat(os.path.join(parent, name)).st_size
        return size
