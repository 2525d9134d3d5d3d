"""Tells how closely the after-command gate watches each file."""

from __future__ import annotations

from pathrule.cache.trees import RepoPath
from pathrule.gates.guarded_files import could_lift_a_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTree

UNWATCHED = 0
BY_TEXT = 1
"""Only what the file comes to hold can break a rule."""
BY_PATH = 2
"""Any change may break one: the file is protected, or keeps the rules in force."""
_MANY = 500


class WatchedFile(RepoPath):
    """A file whose `records` are only the rules that a change to it could break."""

    def __init__(self, tree: WorkTree, path: str, rules: list[CachedRecord] | None, is_ignored: bool) -> None:
        super().__init__(tree, path)
        self._rules = [
            rule
            for rule in (tree.covering(self.parts) if rules is None else rules)
            if rule.guards_files and rule.covers(self.parts)
            # A text rule for the whole repository is not meant for what git ignores, such as logs and `.env`.
            if not is_ignored or rule.protects_files or not rule.covers(())
        ]
        is_protected = any(rule.protects_files for rule in self._rules) or could_lift_a_rule(
            tree.cache, self.absolute
        )
        self.level = BY_PATH if is_protected else BY_TEXT if self._rules else UNWATCHED

    @property
    def records(self) -> list[CachedRecord]:
        return self._rules


def watched_files(tree: WorkTree, paths: list[str], ignored: set[str]) -> list[WatchedFile]:
    """Find each path's rules. For many paths, the cache is asked once and not for each."""
    rules = [rule for rule in tree.checking_below(()) if rule.guards_files] if len(paths) > _MANY else None
    return [WatchedFile(tree, path, rules, path in ignored) for path in paths]
