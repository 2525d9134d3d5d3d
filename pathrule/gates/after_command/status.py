"""Asks git which guarded files may differ from HEAD, so that Python never walks the repository."""

from __future__ import annotations

import marshal
import os
import sys

from pathrule.base.git import git_fields
from pathrule.base.locks import write_private
from pathrule.base.places import STORE, cache_folder, digest
from pathrule.base.stamps import stamp_of
from pathrule.cache.trees import RepoPath
from pathrule.gates.after_command.refs import Refs, read_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTree

_MOST_SEARCHED = 10_000
_TIMEOUT = 10.0
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=all", "--"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
_SMALL_INDEX_BYTES = 300_000
"""Some 3,000 files. Up to there, git's threads take longer to start than they save."""
_LEFT_OUT = (f"{STORE}/memories/", f"{STORE}/skills/")
_NEARLY_ALL = [".", *(f":(exclude){folder[:-1]}" for folder in _LEFT_OUT)]
_INDEX_BYTES_A_RECORD = 500
"""Git tests every file against an exclusion. Where under one in five is a record, we drop their lines."""
_DEPENDENCIES = {"node_modules", ".venv", "venv", ".tox"}
_BUILDS = {"target", ".next", ".gradle"}


class Status:
    """What git says of the guarded paths.

    head          The commit, or "" before the first.
    paths         The changed files, the untracked, the ignored, and those that git is told not to look at.
    ignored       Those that git ignores.
    unmerged      Those with a conflict.
    repositories  The untracked folders that are repositories of their own.
    notices       What could not be listed.
    """

    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self.refs = Refs(tree.root)
        self._folder = self.refs.folder
        self.head = ""
        self.paths: list[str] = []
        self.ignored: set[str] = set()
        self.unmerged: set[str] = set()
        self._staged: list[str] = []
        self.repositories: list[str] = []
        self.notices: list[str] = []
        self.pathspecs = _pathspecs(tree)
        index_size, index_stamp = _size_and_stamp(os.path.join(self._folder, "index"))
        settings = ("-c", "core.preloadIndex=false") if index_size < _SMALL_INDEX_BYTES else ()
        has_few_records = tree.cache.record_count * _INDEX_BYTES_A_RECORD < index_size
        asked = [] if self.pathspecs == _NEARLY_ALL and has_few_records else self.pathspecs
        for line in git_fields(tree.root, *settings, *_STATUS, *asked, timeout=_TIMEOUT):
            self._add(line)
        self.paths += self._unwatched(index_stamp)

    def unfinished(self) -> dict[str, bool]:
        """The files of an unfinished merge or the like, each with whether it is still as git wrote it."""
        stopped_ns = self._staged and self.refs.stopped_at(has_conflicts=bool(self.unmerged))
        if not stopped_ns:
            return {}
        return {path: _written_ns(os.path.join(self._tree.root, path)) <= stopped_ns for path in self._staged}

    def add_repository(self, path: str) -> None:
        """List a nested repository's files, if it stands in a protected place."""
        folder = RepoPath(self._tree, path)
        self._add_files(folder, [rule for rule in folder.records if rule.protects_files])

    def _add(self, line: str) -> None:
        kind = line[:1]
        if line.startswith("# branch.oid ") and "(" not in line:
            self.head = line.rpartition(" ")[2]
        if kind not in _FIELDS_BEFORE_PATH or (kind == "!" and "__pycache__/" in line):
            return
        path, listed = line.split(" ", _FIELDS_BEFORE_PATH[kind])[-1], len(self.paths)
        if self.pathspecs == _NEARLY_ALL and f"{path}/".startswith(_LEFT_OUT):
            return
        if not path.endswith("/"):
            self.paths.append(path)
        elif kind == "!":
            self._add_ignored(RepoPath(self._tree, path[:-1]))
        else:
            self.repositories.append(path[:-1])
        if kind == "!":
            self.ignored.update(self.paths[listed:])
        elif kind == "u":
            self.unmerged.add(path)
        if kind in "1u" and line[2] != ".":
            self._staged.append(path)

    def _add_ignored(self, folder: RepoPath) -> None:
        """List the guarded files of an ignored folder, since git names only the folder."""
        tree = self._tree
        self.paths += [name for name in tree.cache.hook_files if name.startswith(f"{folder.path}/")]
        if folder.parts[0] == STORE:
            from pathrule.gates.guarded_files import own_files

            for file in own_files(tree.cache, folder.absolute):
                self.paths.append(os.path.relpath(file, tree.root).replace(os.sep, "/"))
        rules = tree.checking_below(folder.parts)
        self._add_files(
            folder, [rule for rule in rules if rule.protects_files and _is_followed(rule, folder)]
        )

    def _add_files(self, folder: RepoPath, rules: list[CachedRecord]) -> None:
        if not rules:
            return
        from pathrule.cache.listing import TooManyFiles, files_in_scope

        # A scope such as `*.pem` has any folder searched. Only that has a limit.
        searching = [rule for rule in rules if not _leads_into(rule, folder)]
        leading = [rule for rule in rules if rule not in searching]
        for some, most in (leading, sys.maxsize), (searching, _MOST_SEARCHED):
            try:
                for relative, _ in files_in_scope(some, folder, folder.absolute, most):
                    self.paths.append(f"{folder.path}/{relative}")
            except TooManyFiles:
                self.notices += [
                    f"rule {rule.id} was checked on only a part of {folder.path}, an untracked folder of "
                    f"over {most:,} files. Add that to the rule's `paths` or to its `exclude`."
                    for rule in some
                ]

    def _unwatched(self, index_stamp: int) -> list[str]:
        """The files marked assume-unchanged or skip-worktree. git is asked once for each index."""
        root, question = self._tree.root, (index_stamp, self.pathspecs)
        memo = os.path.join(cache_folder(), f"{digest(root)}.unwatched")
        try:
            asked, paths = marshal.loads(read_from(memo))
            if asked == question:
                return list(paths)
        except (EOFError, ValueError, TypeError):
            pass
        # A sparse checkout marks all that it leaves out, and git itself notices one that comes back.
        marks = "h" if os.path.exists(os.path.join(self._folder, "info", "sparse-checkout")) else "hsS"
        listed = git_fields(root, "ls-files", "-z", "-v", "--", *self.pathspecs)
        paths = [line[2:] for line in listed if line[0] in marks]
        try:
            write_private(memo, marshal.dumps((question, paths)))
        except OSError:
            pass
        return paths


def _written_ns(path: str) -> int:
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return 0


def _size_and_stamp(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_size, stamp_of(status)


def _pathspecs(tree: WorkTree) -> list[str]:
    cache = tree.cache
    if "" in cache.guarded_folders:
        return _NEARLY_ALL
    own = [f"{STORE}/rules", f"{STORE}/config.toml", *cache.hook_files] if cache.has_binding_rules else []
    if not (own or cache.guarded_folders):  # Only commits are judged, and no path would mean all.
        own = [f"{STORE}/config.toml"]
    magic = "literal,icase" if cache.ignores_case else "literal"
    return [f":({magic}){path}" for path in (*cache.guarded_folders, *own)]


def _leads_into(rule: CachedRecord, folder: RepoPath) -> bool:
    """Whether the scope holds the whole folder, or names it."""
    return rule.covers(folder.parts) or any(folder.parts[-1] in pattern for pattern in rule.patterns)


def _is_followed(rule: CachedRecord, folder: RepoPath) -> bool:
    """Whether to list the folder for this rule. A huge one, such as `.venv`, only if the scope names it."""
    name = folder.parts[-1]
    skipped = name in _DEPENDENCIES or (name in _BUILDS and not rule.covers(folder.parts))
    return not skipped or any(name in pattern for pattern in rule.patterns)
