"""The commit messages that go with a diff."""

from __future__ import annotations

from dataclasses import dataclass

from pathrule.actions.messages import of_hook_file
from pathrule.base.git_log import log
from pathrule.base.request import variable
from pathrule.cache.trees import RepoPath, WorkTree
from pathrule.gates.diff.revisions import Comparison
from pathrule.gates.judge import Judge
from pathrule.gates.messages import WITH_FILES, of_commit, of_next_commit
from pathrule.gates.verdict import Violation

_NO_EDITOR = ":"
"""What git sets GIT_EDITOR to for its hooks when it opens no editor."""


@dataclass(frozen=True)
class Messages:
    comparison: Comparison
    hook_file: str | None
    """The text of the file that git gives to a commit-msg hook."""
    has_base: bool
    """The commits since the comparison's old side are part of the diff."""

    @property
    def are_given(self) -> bool:
        return self.has_base or self.hook_file is not None

    def violations(self, tree: WorkTree, judge: Judge) -> list[Violation]:
        if not tree.cache.judges_commits:
            return []
        root, since = RepoPath(tree, ""), f"{self.comparison.old.tree}..HEAD"
        commits = log(tree.root, "--reverse", *WITH_FILES, since, "--") if self.has_base else []
        found = [violation for commit in commits for violation in of_commit(commit, root, judge)]
        was_edited = variable("GIT_EDITOR") != _NO_EDITOR
        # git itself refuses an empty message, which is how a person gives up.
        if self.hook_file and (text := of_hook_file(self.hook_file, tree.root, was_edited=was_edited)):
            found += of_next_commit(text, self.comparison.paths, root, judge)
        return found
