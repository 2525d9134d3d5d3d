"""Tells how closely the after-command gate watches each file."""

from __future__ import annotations

from pathrule.actions.action import WRITES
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


class Watch:
    """Sorts about `count` paths of a work tree. For many, it asks the cache once and not for each."""

    def __init__(self, tree: WorkTree, ignored: set[str], count: int) -> None:
        self._tree, self._ignored = tree, ignored
        self._all = [rule for rule in tree.checking_below(()) if rule.guards_files] if count > _MANY else None

    def rules(self, path: str) -> list[CachedRecord]:
        """The rules that a change to the file could break.

        A text rule for the whole repository is not meant for what git ignores, such as logs and `.env`.
        """
        parts = self._tree.cache.parts(path)
        return [
            rule
            for rule in (self._tree.covering(parts) if self._all is None else self._all)
            if rule.guards_files and rule.covers(parts)
            if path not in self._ignored or _protects(rule) or not rule.covers(())
        ]

    def level(self, path: str) -> int:
        rules = self.rules(path)
        if any(map(_protects, rules)) or could_lift_a_rule(
            self._tree.cache, RepoPath(self._tree, path).absolute
        ):
            return BY_PATH
        return BY_TEXT if rules else UNWATCHED


def _protects(rule: CachedRecord) -> bool:
    return not rule.path_triggers.isdisjoint(WRITES)
