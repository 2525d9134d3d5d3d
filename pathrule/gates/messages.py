"""Has messages judged for each gate: those that a command would write, and those of commits.

A rule applies to a message if the command runs in its scope, or the commit changes a file there.
"""

from __future__ import annotations

import os

from pathrule.actions.action import COMMENT, COMMIT, PR_BODY, PR_TITLE
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pathrule.actions.action import Action
    from pathrule.actions.plan import CallPlan
    from pathrule.base.git_log import Commit
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath
    from pathrule.gates.judge import Judge
    from pathrule.gates.verdict import Violation

_NAMES = {
    COMMIT: "the commit message",
    PR_TITLE: "the pull request's title",
    PR_BODY: "the pull request's body",
    COMMENT: "the comment",
}
_UNREAD = "the command line does not show all of it"
WITH_FILES = ("--name-status", "--no-renames")
"""The arguments of `git log` that give commits as `of_commit` needs them."""


def of_command(run: Action, plan: CallPlan, folder: RepoPath, judge: Judge) -> list[Violation]:
    """Judge what a command would write.

    A commit is left to the after-command gate as far as it cannot be read, and where its folder is unknown
    or new, since that may be another repository.
    """
    from pathrule.actions.messages import committed_files, messages_of

    violations = []
    for place, text in messages_of(run, plan).items():
        if place == COMMIT and not (os.path.isdir(run.path) and judge.has_time()):
            continue
        rules = _rules(place, folder, lambda: committed_files(run, plan, folder.tree.root))
        violations += _judged(rules, place, _NAMES[place], text, folder, judge)
        for rule in rules if UNKNOWN in text and place != COMMIT else ():
            judge.skip(rule, _NAMES[place], _UNREAD)
    return violations


def of_commit(commit: Commit, folder: RepoPath, judge: Judge) -> list[Violation]:
    """Judge the message of a commit that was made in this folder."""
    rules = _rules(COMMIT, folder, lambda: [change.path for change in commit.changes])
    name = f"the message of commit {commit.short}"
    violations = _judged(rules, COMMIT, name, commit.message, folder, judge)
    for violation in violations:
        violation.commit = commit.hash
    return violations


def of_next_commit(text: str, files: Iterable[str], root: RepoPath, judge: Judge) -> list[Violation]:
    """Judge the message with which these files are being committed."""
    return _judged(_rules(COMMIT, root, lambda: files), COMMIT, _NAMES[COMMIT], text, root, judge)


def _rules(place: str, folder: RepoPath, files: Callable[[], Iterable[str]]) -> list[CachedRecord]:
    rules = [rule for rule in folder.records if place in rule.triggers]
    if place != COMMIT or folder.inner or not folder.tree.cache.judges_commits:
        return rules
    others = [rule for rule in folder.tree.checking_below(()) if place in rule.triggers and rule not in rules]
    touched = [folder.tree.cache.parts(file) for file in files()] if others else []
    return rules + [rule for rule in others if any(map(rule.covers, touched))]


def _judged(
    rules: list[CachedRecord], place: str, name: str, text: str, folder: RepoPath, judge: Judge
) -> list[Violation]:
    from pathrule.checks.subjects import Message

    return judge.judge(rules, place, lambda rule: Message(place, folder.path, name, text))
