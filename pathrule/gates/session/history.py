"""Answers the questions that checks ask about a session, or about a diff that stands for one."""

from __future__ import annotations

import os

from pathrule.base.git import LIST_UNTRACKED, TRUNKS, GitError, git_answer, git_fields
from pathrule.checks.subjects import PastRun, SessionHistory
from pathrule.clients.companions.generated import is_ours

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath, WorkTree
    from pathrule.gates.session.ledger import TreeLedger

_PATHS_PER_CALL = 150


class LedgerHistory(SessionHistory):
    """A work tree's ledger, as one agent sees it at a moment within a call.

    written     The files that earlier steps of the call write.
    awaited     The runs of the call that the moment waits for, each with the files written after it.
    has_looked  The ledger has just noted what the files hold.
    """

    def __init__(
        self,
        tree: WorkTree,
        ledger: TreeLedger,
        agent: str = "",
        written: Sequence[str] = (),
        awaited: Sequence[tuple[PastRun, Sequence[str]]] = (),
        *,
        has_looked: bool = False,
    ) -> None:
        self._tree, self._ledger, self._agent = tree, ledger, agent
        self._written, self._awaited, self._has_looked = written, awaited, has_looked
        self._changed: list[str] | None = None

    def changed(self) -> list[str]:
        """The files that the session has changed, less those that git ignores."""
        if self._changed is None:
            if not self._has_looked:
                self._ledger.look()
            paths = list(dict.fromkeys([*self._ledger.changed_since(), *self._written]))
            ignored = set(_ignored(self._tree.root, paths))
            self._changed = [path for path in paths if path not in ignored]
        return self._changed

    def has_touched(self, rule: CachedRecord) -> bool:
        """Whether the session may have changed a file in the rule's scope. This looks at no file."""
        paths = (*self._ledger.versions, *self._written)
        return any(rule.covers(self._tree.cache.parts(path)) for path in paths)

    def changed_in(self, rule: CachedRecord) -> list[str]:
        return [path for path in self.changed() if rule.covers(self._tree.cache.parts(path))]

    def runs_since(self, paths: list[str]) -> Iterator[PastRun]:
        wanted = set(paths)
        yield from (run for run, written_after in self._awaited if wanted.isdisjoint(written_after))
        if wanted.isdisjoint(self._written):
            changes_by_tick: dict[int, list[str]] = {}
            for ((command, variables), passed), (tick, written_after) in self._ledger.runs.items():
                if tick not in changes_by_tick:
                    changes_by_tick[tick] = self._ledger.changed_since(tick, paths)
                if wanted.isdisjoint(written_after) and not changes_by_tick[tick]:
                    yield PastRun(command, variables, passed)

    def changed_on_branch(self) -> Iterator[str]:
        yield from self.changed()
        yield from _branch_changes(self._tree.root, self._ledger.first_commit)

    def files_read(self) -> set[str]:
        return self._ledger.reads.get(self._agent, set())

    def has_file(self, path: str) -> bool:
        return os.path.exists(os.path.join(self._tree.root, path))


class DiffHistory(SessionHistory):
    """A diff, which shows changes but no runs or reads. It ends at `tree`, or else at the working tree."""

    def __init__(self, root: str, paths: list[str], tree: str = "") -> None:
        self._root, self._paths, self._tree = root, paths, tree

    def changed_on_branch(self) -> Iterator[str]:
        yield from self._paths
        yield from _branch_changes(self._root, tree=self._tree)


def head_commit(root: str) -> str:
    return git_answer(root, "rev-parse", "--verify", "--quiet", "HEAD").strip()


def _branch_changes(root: str, first_commit: str = "", tree: str = "") -> Iterator[str]:
    """The files that differ from where the branch left the trunk, or from the session's first commit.

    They are those of `tree`, or else of the working tree.
    """
    forks = (git_answer(root, "merge-base", "HEAD", trunk).strip() for trunk in TRUNKS)
    fork = next(filter(None, forks), "")
    try:
        for commit in filter(None, dict.fromkeys((fork, first_commit))):
            yield from git_fields(
                root, "diff", "-z", "--name-only", "--no-renames", commit, *filter(None, [tree]), "--"
            )
        yield from () if tree else git_fields(root, *LIST_UNTRACKED)
    except GitError:
        return  # Without git, only the session's own changes are known.


def _ignored(root: str, paths: list[str]) -> Iterator[str]:
    try:
        for start in range(0, len(paths), _PATHS_PER_CALL):
            pathspecs = [f":(literal){path}" for path in paths[start : start + _PATHS_PER_CALL]]
            yield from git_fields(root, *LIST_UNTRACKED, "--ignored", "--", *pathspecs)
    except GitError:
        return


def is_work(place: RepoPath) -> bool:
    """Whether it is no record, companion or file of git's."""
    return not is_ours(place.parts) and ".git" not in place.parts
