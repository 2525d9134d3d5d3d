"""Finds where a past session had the repository, and moves its paths from there to another root."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from pathrule.base.git import GitError
from pathrule.base.git_log import ask
from pathrule.clients.transcripts import PastCall, TranscriptReader
from pathrule.clients.translation import FILE_TEXT_KEYS

_SLASH = r"[/\\]+"
_NAME = r"""[^\s/\\"'`;&|)]+"""
_WORKTREE = rf"(?:{_SLASH}\.\w+)?[/\\._-]+worktrees{_SLASH}{_NAME}"
"""Where tools put worktrees, which are often gone by now: ROOT/.tool/worktrees/a, ROOT.worktrees/a."""
_HOME = re.compile(r"(?:/home|/Users)/[^/]+(?=/)")
_DRIVE = re.compile(r"[A-Za-z]:")


class Roots:
    """The folders that stand for one repository, in every spelling, with the worktrees at usual places."""

    def __init__(self, folders: Iterable[str]) -> None:
        roots = {re.sub(f"{_WORKTREE}$", "", _with_slashes(folder)) for folder in folders}
        spellings = "|".join(map(_spellings, sorted(filter(None, roots), key=len, reverse=True))) or "(?!)"
        root = rf"""(?<![\w./\\-])(?P<root>(?:{spellings})(?:{_WORKTREE})?)(?![^\s/\\"'`;&|):,])"""
        self._path = re.compile(rf"{root}(?P<rest>.*)")
        self._in_text = re.compile(rf"{root}(?P<rest>(?:{_SLASH}{_NAME})*)")

    def root_of(self, path: str) -> str:
        """The root that a path lies in, or ""."""
        found = self._path.match(path)
        return _with_slashes(found["root"]) if found else ""

    def named_in(self, text: str) -> set[str]:
        return {_with_slashes(found["root"]) for found in self._in_text.finditer(text)}

    def moved(self, call: PastCall, root: str) -> PastCall:
        """The call as if it were made under another root. What it writes into files stays as it is."""

        def new_path(found: re.Match[str]) -> str:
            is_windows = _DRIVE.match(found["root"])
            return root.replace(os.sep, "/") + (_with_slashes(found["rest"]) if is_windows else found["rest"])

        def path(given: str) -> str:
            return new_path(found) if (found := self._path.match(given)) else given

        def value(key: str, given: object) -> object:
            if isinstance(given, list):
                return [value(key, each) for each in given]
            if not isinstance(given, str) or key in FILE_TEXT_KEYS:
                return given
            if key == "patch":
                return re.sub(r"(?m)^(\*\*\* [\w ]+: )(.*)", lambda line: line[1] + path(line[2]), given)
            return self._in_text.sub(new_path, given) if key == "command" else path(given)

        cwd = path(call.cwd) or root
        return replace(
            call,
            cwd=cwd,
            arguments={key: value(key, given) for key, given in call.arguments.items()},
            before={os.path.join(cwd, path(file)): text for file, text in call.before.items()},
            excerpts={os.path.join(cwd, path(file)): texts for file, texts in call.excerpts.items()},
        )


def checkouts(root: str) -> list[str]:
    """This work tree, and the repository's others on this machine."""
    try:
        lines = os.fsdecode(ask(root, "worktree", "list", "--porcelain")).splitlines()
    except GitError:
        lines = []
    return [root, *(line.removeprefix("worktree ") for line in lines if line.startswith("worktree "))]


def likely_root(transcript: TranscriptReader, root: str) -> str:
    """Where a session from elsewhere had the repository that is at `root` here.

    It is the folder that the session began in, unless more of the files that it edited fit one above.
    """
    cwd = _with_slashes(transcript.cwd)
    if transcript.root or not cwd:
        return transcript.root
    files = {
        file if _DRIVE.match(file) else posixpath.join(cwd, file)
        for call in transcript.calls.values()
        for file in map(_with_slashes, (*call.before, *call.excerpts))
    }

    def fitting(folder: str) -> int:
        inside = (file.removeprefix(folder) for file in files if file.startswith(f"{folder}/"))
        return sum(os.path.lexists(root + file) for file in inside)

    return max([cwd, *map(str, PurePosixPath(cwd).parents)], key=fitting)


def _with_slashes(path: str) -> str:
    return re.sub(_SLASH, "/", path).rstrip("/")


def _spellings(root: str) -> str:
    """A pattern for a folder as commands name it. On Windows it is `C:\\x`, `C:/x` or `/c/x`."""

    def loosely(path: str) -> str:
        return _SLASH.join(re.escape(name).replace(r"\ ", r"\\? ") for name in path.split("/"))

    if _DRIVE.match(root):
        return f"(?i:(?:{root[0]}:|/{root[0]}){loosely(root[2:])})"
    if home := _HOME.match(root):
        return rf"(?:{loosely(home[0])}|~|\$HOME){loosely(root[home.end() :])}"
    return loosely(root)
