"""A temporary folder that stands for the work tree of a past session.

It starts empty. A file comes into it when a call names it: from a commit of that time, or from what the
transcript says of it. The session's writes are then made there, as far as they can be worked out.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from pathrule.actions.action import DELETE, WRITES
from pathrule.actions.overlay import PlannedPath
from pathrule.actions.plan import CallPlan
from pathrule.base.git import GitRefused
from pathrule.base.globs import fold
from pathrule.base.text import UNKNOWN, plain_newlines, text_on_disk
from pathrule.clients.transcripts import PastCall
from pathrule.gates.confinement import ConfinedDisk
from pathrule.records.model import Record
from pathrule.replay.history import GitObjects
from pathrule.replay.trial import TrialTree

_FOLDER = "/"
_MOST_IN_A_FOLDER = 2000
_NO_BRANCH = "0" * 40


class PastFiles:
    """The files of one commit, and the names of those on today's disk that git does not track."""

    def __init__(self, objects: GitObjects, root: str, commit: str) -> None:
        self.objects, self._root, self._commit = objects, root, commit
        self.committed = cache(lambda folder: self._listed(commit, folder))
        self.entries = cache(self._entries)

    def _entries(self, folder: str) -> dict[str, str]:
        """For each name in a folder: _FOLDER, the name of its blob, or "" if its content is not known."""
        untracked = {}
        with suppress(OSError, ValueError), os.scandir(os.path.join(self._root, folder)) as found:
            tracked = self.committed(folder) if self._commit == "HEAD" else self._listed("HEAD", folder)
            untracked = {each.name: _FOLDER * each.is_dir() for each in found if each.name not in tracked}
        return untracked | self.committed(folder)

    def _listed(self, commit: str, folder: str) -> dict[str, str]:
        try:
            listed = os.fsdecode(self.objects.ask("ls-tree", "-z", f"{commit}:{folder}"))
        except GitRefused:
            return {}
        lines = (line.partition("\t") for line in listed.split("\0")[:-1])
        return {name: facts.split()[2] if " blob " in facts else _FOLDER for facts, _, name in lines}


class ScratchTree(TrialTree):
    """The work tree of one session. It is a repository without commits, so that git says what it ignores."""

    def __init__(self, root: str, rules: Sequence[Record], past: PastFiles, *, ignores_case: bool) -> None:
        super().__init__(root, rules, ignores_case=ignores_case)
        self._past = past
        self._fetched = {""}
        self._deleted: set[str] = set()
        for name in ("objects", "refs"):
            os.makedirs(os.path.join(root, ".git", name))
        self.set_branch("")
        needed = (file for rule in rules for check in rule.checks for file in check.needed_files)
        for path in (".gitignore", *needed):
            self.fetch(os.path.join(root, path))

    def committed_in(self, folder: str) -> set[str]:
        names = self._past.committed(folder)
        return {fold(f"{folder}/{name}".lstrip("/"), self.cache.ignores_case) for name in names}

    def set_branch(self, branch: str) -> None:
        head = f"ref: refs/heads/{branch}" if branch not in ("", "HEAD") else _NO_BRANCH
        Path(self.root, ".git", "HEAD").write_text(head, "utf-8", "replace")

    def fetch(self, file: str) -> None:
        """Bring in what was at an absolute path before the session, unless that was done before."""
        path = self._relative(file)
        if path is None or path in self._fetched:
            return
        folder, _, name = path.rpartition("/")
        self.fetch(os.path.join(self.root, folder))
        self._fetched.add(path)
        if folder in self._deleted or (folder and not os.path.isdir(os.path.join(self.root, folder))):
            self._deleted.add(path)
        elif (entry := self._past.entries(folder).get(name)) == _FOLDER:
            with suppress(OSError):
                os.mkdir(os.path.normpath(file))
            self.fetch(os.path.join(file, ".gitignore"))
        elif entry is not None:
            self._write(file, self._past.objects.read(entry) if entry else b"")

    def fetch_children(self, folder: str) -> list[str]:
        """Bring in what a folder holds, and return its paths. Untracked folders are one level deep."""
        path = self._relative(folder)
        self.fetch(folder)
        if path is None or not os.path.isdir(folder) or not self._past.committed(path.rpartition("/")[0]):
            return []
        children = [os.path.join(folder, name) for name in self._past.entries(path)]
        children = [child for child in children if self._relative(child) not in (None, path)]
        for child in children:
            self.fetch(child)
        return children

    def fetch_folders(self, plan: CallPlan) -> None:
        """Bring in the folders that a call copies, moves or deletes."""
        waiting = [action.origin or action.path for action in plan.actions if action.tree]
        for folder in waiting:
            if len(waiting) < _MOST_IN_A_FOLDER:
                waiting += self.fetch_children(folder)

    def correct(self, call: PastCall) -> None:
        """Give files the text that the transcript shows them to have had before a call."""
        for file, text in call.before.items():
            self.fetch(file)
            if text is None:
                self._delete(file)
            else:
                self._write(file, _encoded(text))
        for file, excerpts in call.excerpts.items():
            self.fetch(file)
            if file not in call.before and self._relative(file):
                text = text_on_disk(file)
                if missing := [each for each in map(plain_newlines, excerpts) if each not in text]:
                    self._write(file, _encoded("\n".join([text, *missing, ""])))

    def apply(self, plan: CallPlan) -> None:
        """Make a call's writes. A file whose new text is not all known keeps its old one."""
        writes = [each for each in plan.actions if each.operation in WRITES and self._relative(each.path)]
        texts = [action.text() for action in writes]
        for action in writes:
            if action.tree and self._relative(action.origin):
                with suppress(OSError):
                    shutil.copytree(action.origin, action.path, dirs_exist_ok=True)
        for action, text in zip(writes, texts, strict=True):
            if action.operation == DELETE:
                self._delete(action.path)
            elif not action.tree and not (UNKNOWN in text and os.path.exists(action.path)):
                self._write(action.path, _encoded(text.replace(UNKNOWN, "")))

    def _write(self, file: str, data: bytes) -> None:
        if self._relative(file):
            file = os.path.normpath(file)
            with suppress(OSError):
                os.makedirs(os.path.dirname(file), exist_ok=True)
                Path(file).write_bytes(data)

    def _delete(self, file: str) -> None:
        if path := self._relative(file):
            self._deleted.add(path)
            with suppress(OSError):
                (shutil.rmtree if os.path.isdir(file) else os.unlink)(file)

    def _relative(self, file: str) -> str | None:
        """An absolute path from the root. None outside it and in `.git`, where nothing may be written."""
        file = os.path.join(os.path.normpath(file), "")
        if not file.startswith(os.path.join(self.root, "")) or "\0" in file:
            return None
        names = file[len(self.root) :].split(os.sep)[1:-1]
        return (
            None if any(name.lower().rstrip(". ") in (".git", "git~1") for name in names) else "/".join(names)
        )


class ScratchDisk(ConfinedDisk):
    """Shows a call the scratch tree, and brings in each path that it asks about."""

    def __init__(self, tree: ScratchTree) -> None:
        super().__init__(tree.root)
        self._tree = tree

    def get(self, path: str) -> PlannedPath:
        self._tree.fetch(path)
        return super().get(path)

    def listing(self, path: str) -> dict[str, str]:
        self._tree.fetch_children(path)
        return super().listing(path)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")
