"""Asks git which guarded files may differ from HEAD, so that Python never walks the repository."""

from __future__ import annotations

import marshal
import os

from pathrule.actions.action import WRITES
from pathrule.base.git import git_fields
from pathrule.base.locks import open_private
from pathrule.base.places import STORE, cache_folder, digest, git_folder
from pathrule.base.stamps import stamp_of
from pathrule.cache.trees import RepoPath
from pathrule.gates.guarded_files import own_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTree

_MOST_LISTED = 10_000
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=all", "--"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
_SMALL_INDEX_BYTES = 300_000
"""Some 3,000 files. Up to there, git's threads take longer to start than they save."""
_DEPENDENCIES = {"node_modules", ".venv", "venv", ".tox"}
_BUILDS = {"target", ".next", ".gradle"}


class Status:
    """What git says of the guarded paths.

    head          The commit, or "" before the first.
    paths         The changed files, the untracked, the ignored, and those that git is told not to look at.
    unmerged      Those with a conflict.
    repositories  The untracked folders that are repositories of their own.
    reflog_size   Of HEAD's reflog, in bytes.
    stash_log     The stashes' reflog.
    """

    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._folder = git_folder(tree.root) or tree.root
        self.head = ""
        self.paths: list[str] = []
        self.unmerged: set[str] = set()
        self.repositories: list[str] = []
        self.notices: list[str] = []
        self.pathspecs = _pathspecs(tree)
        index_size, index_stamp = _size_and_stamp(os.path.join(self._folder, "index"))
        settings = ("-c", "core.preloadIndex=false") if index_size < _SMALL_INDEX_BYTES else ()
        for line in git_fields(tree.root, *settings, *_STATUS, *self.pathspecs):
            self._add(line)
        self.paths += self._unwatched(index_stamp)
        self.reflog_size = _size_and_stamp(os.path.join(self._folder, "logs", "HEAD"))[0]
        common = os.fsdecode(read_from(os.path.join(self._folder, "commondir")).strip())
        self.stash_log = read_from(os.path.join(self._folder, common, "logs", "refs", "stash"))

    def add_repository(self, path: str) -> None:
        """List a nested repository's files, if it stands in a protected place."""
        folder = RepoPath(self._tree, path)
        self._add_files(folder, [rule for rule in folder.records if _protects(rule)])

    def _add(self, line: str) -> None:
        kind = line[:1]
        if line.startswith("# branch.oid ") and "(" not in line:
            self.head = line.rpartition(" ")[2]
        if kind not in _FIELDS_BEFORE_PATH or (kind == "!" and "__pycache__/" in line):
            return
        path = line.split(" ", _FIELDS_BEFORE_PATH[kind])[-1]
        if not path.endswith("/"):
            self.paths.append(path)
        elif kind == "!":
            self._add_ignored(RepoPath(self._tree, path[:-1]))
        else:
            self.repositories.append(path[:-1])
        if kind == "u":
            self.unmerged.add(path)

    def _add_ignored(self, folder: RepoPath) -> None:
        """List the guarded files of an ignored folder, since git names only the folder."""
        tree = self._tree
        self.paths += [name for name in tree.cache.hook_files if name.startswith(f"{folder.path}/")]
        for file in own_files(tree.cache, folder.absolute) if folder.parts[0] == STORE else ():
            self.paths.append(os.path.relpath(file, tree.root).replace(os.sep, "/"))
        rules = tree.checking_below(folder.parts)
        self._add_files(folder, [rule for rule in rules if _protects(rule) and _is_followed(rule, folder)])

    def _add_files(self, folder: RepoPath, rules: list[CachedRecord]) -> None:
        if not rules:
            return
        from pathrule.cache.listing import TooManyFiles, files_in_scope

        try:
            for relative, _ in files_in_scope(rules, folder, folder.absolute, _MOST_LISTED):
                self.paths.append(f"{folder.path}/{relative}")
        except TooManyFiles:
            self.notices.append(
                f"git does not track the folder {folder.path}, which has over {_MOST_LISTED:,} files, "
                "so what scripts change there is checked only in part."
            )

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
        paths = [line[2:] for line in listed if line[0] in marks][:_MOST_LISTED]
        try:
            with open(open_private(memo, os.O_WRONLY | os.O_TRUNC), "wb") as file:
                file.write(marshal.dumps((question, paths)))
        except OSError:
            pass
        return paths


def read_from(path: str, offset: int = 0) -> bytes:
    """A file's bytes from an offset on; none if it cannot be read."""
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            return file.read()
    except OSError:
        return b""


def _size_and_stamp(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_size, stamp_of(status)


def _pathspecs(tree: WorkTree) -> list[str]:
    cache = tree.cache
    if "" in cache.guarded_folders:
        return [".", f":(exclude){STORE}/memories", f":(exclude){STORE}/skills"]
    own = [f"{STORE}/rules", f"{STORE}/config.toml", *cache.hook_files] if cache.has_binding_rules else []
    magic = "literal,icase" if cache.ignores_case else "literal"
    return [f":({magic}){path}" for path in (*cache.guarded_folders, *own)]


def _protects(rule: CachedRecord) -> bool:
    """Whether it protects files against some write."""
    return not rule.path_triggers.isdisjoint(WRITES)


def _is_followed(rule: CachedRecord, folder: RepoPath) -> bool:
    """Whether to list the folder for this rule. A huge one, such as `.venv`, only if the scope names it."""
    name = folder.parts[-1]
    skipped = name in _DEPENDENCIES or (name in _BUILDS and not rule.covers(folder.parts))
    return not skipped or any(name in pattern for pattern in rule.patterns)
