"""Reads past commits and their files from git, a few at a time and never from the network."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pathrule.base.contents import MOST_BYTES, UNREAD, Content
from pathrule.base.git import GitRefused, git_command
from pathrule.base.request import current_request
from pathrule.base.text import BINARY, HEAD_BYTES, decode, is_binary

_PAGE = 100
_MOST = 2**31 - 1
_FORMAT = "%x00%H %P%x00%cI%x00%B%x00"
_SUBMODULE_MODE = "160000"
_WORTH_A_RESTART = 2**19
"""Reading past this many bytes takes longer than starting git again."""
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
"""A partial clone would download what it lacks. The second is for a git that does not know the first."""
_RAW_DIFF = ("--stdin", "--always", "--root", "-r", "-z", "--no-renames", "--ignore-submodules=none")


class ChangedFile(NamedTuple):
    """A path with git's names for its content before and after; "" where there is no file."""

    path: str
    old: str
    new: str
    is_submodule: bool


@dataclass
class PastCommit:
    """A commit, against its first parent. `files` is None if this clone lacks what that takes."""

    hash: str
    parents: list[str]
    at: str
    message: str
    files: list[ChangedFile] | None = None


class GitObjects:
    """One repository's objects. Use it in a `with` block, as it keeps a git process for reading them."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._environment = {**current_request().environment, **_OFFLINE}
        self._reader: subprocess.Popen[bytes] | None = None
        self.missing = 0
        """How often a file's content was asked for, and is not in this clone."""

    def __enter__(self) -> GitObjects:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_reader()

    def ask(self, *arguments: str, given: str = "") -> bytes:
        """Run git, and return its output. Raises GitError."""
        command = git_command(self._root, *arguments)
        done = subprocess.run(command, input=given.encode(), capture_output=True, env=self._environment)
        if done.returncode:
            raise GitRefused(f"git {arguments[0]} failed: {decode(done.stderr).strip()}")
        return done.stdout

    def length(self, most: int) -> int:
        """How many commits `commits` yields."""
        return int(
            self.ask("rev-list", "--first-parent", "--count", f"--max-count={min(most, _MOST)}", "HEAD", "--")
        )

    def commits(self, most: int) -> Iterator[PastCommit]:
        """The latest commits of the first-parent line, newest first."""
        start = ["HEAD"]
        while start and most > 0:
            page = self._listed("--first-parent", f"--max-count={min(most, _PAGE)}", start[0])
            self._add_files([commit for commit in page if commit.parents or not self._is_cut_off(commit)])
            yield from page
            start, most = page[-1].parents, most - len(page)

    def merged_by(self, commit: PastCommit) -> list[PastCommit]:
        """The commits that a merge brought in, without their files."""
        return self._listed(*commit.parents[1:], f"^{commit.parents[0]}") if commit.parents[1:] else []

    def _listed(self, *arguments: str) -> list[PastCommit]:
        fields = decode(self.ask("rev-list", "--encoding=UTF-8", f"--format={_FORMAT}", *arguments, "--"))
        columns = (fields.split("\0")[column::4] for column in (1, 2, 3))
        return [
            PastCommit(names.split()[0], names.split()[1:], at, message.strip())
            for names, at, message in zip(*columns, strict=True)
        ]

    def _is_cut_off(self, commit: PastCommit) -> bool:
        """Whether it has a parent that a shallow clone hides."""
        return b"\nparent " in self.ask("cat-file", "commit", commit.hash).partition(b"\n\n")[0]

    def _add_files(self, commits: list[PastCommit]) -> None:
        pairs = "".join(f"{' '.join([commit.hash, *commit.parents[:1]])}\n" for commit in commits)
        try:
            fields = iter(os.fsdecode(self.ask("diff-tree", *_RAW_DIFF, given=pairs)).split("\0")[:-1])
        except GitRefused:  # The clone lacks the trees of some.
            for commit in commits if len(commits) > 1 else ():
                self._add_files([commit])
            return
        waiting = iter(commits)
        for field in fields:
            if not field.startswith(":"):
                files = next(waiting).files = []
                continue
            *modes, old, new, _ = field[1:].split()
            old, new = (name if name.strip("0") else "" for name in (old, new))
            files.append(ChangedFile(next(fields), old, new, _SUBMODULE_MODE in modes))

    def content(self, name: str, *, is_submodule: bool = False) -> Content | None:
        """The content that has this name, to be read when asked for; None for no name."""
        return _PastContent(self, "" if is_submodule else name) if name else None

    def read(self, name: str) -> bytes:
        """A blob's bytes; only the first few of a large binary one; UNREAD if it is too large or missing."""
        if self._reader is None:
            command, pipe = git_command(self._root, "cat-file", "--batch"), subprocess.PIPE
            self._reader = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=self._environment
            )
        questions, answers = self._reader.stdin, self._reader.stdout
        assert questions and answers
        with suppress(OSError):
            questions.write(f"{name}\n".encode())
            questions.flush()
        header = answers.readline().split()
        if header[1:2] != [b"blob"]:  # git may end when it is not allowed to fetch.
            self._stop_reader()
            self.missing += 1
            return UNREAD
        size = int(header[2])
        head = answers.read(min(size, HEAD_BYTES))
        if size > MOST_BYTES or (size > _WORTH_A_RESTART and is_binary(head)):
            self._stop_reader()
            return head if is_binary(head) else UNREAD
        return head + answers.read(size - len(head) + 1)[:-1]

    def _stop_reader(self) -> None:
        if reader := self._reader:
            self._reader = None
            with suppress(OSError), reader:
                reader.kill()


class _PastContent(Content):
    """A blob or, without a name, a submodule. Its size is not known."""

    def __init__(self, history: GitObjects, name: str) -> None:
        super().__init__(0)
        self._history, self._name = history, name

    def text(self) -> str:
        data = self._history.read(self._name) if self._name else b"\0"
        return BINARY if is_binary(data) else decode(data)
