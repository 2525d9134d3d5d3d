"""Counts the matches that rules have in today's tree, by judging each file as if it were new."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pathrule.base.contents import on_disk
from pathrule.base.git import files_matching
from pathrule.base.git_log import TIMEOUT
from pathrule.base.places import STORE
from pathrule.cache.trees import RepoPath
from pathrule.checks.check import AnyCheck
from pathrule.gates.differences import Difference
from pathrule.gates.judge import Judge
from pathrule.gates.session.history import is_work
from pathrule.records.model import Record
from pathrule.replay.report import Progress, no_progress
from pathrule.replay.trial import TrialTree


def can_judge(rule: Record, check: AnyCheck) -> bool:
    return check.describes_files


@dataclass
class ExistingMatches:
    """The matches of each rule, in how many files, and the first. `looked_at` of the tree's `total` files."""

    total: int
    looked_at: int = 0
    matches: Counter[str] = field(default_factory=Counter)
    files: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def count_existing(
    root: str,
    rules: Sequence[Record],
    *,
    ignores_case: bool,
    seconds: float = float("inf"),
    progress: Progress = no_progress,
) -> ExistingMatches:
    """Judge the files that git does not ignore, for about so many seconds at most. Raises GitError."""
    deadline = time.monotonic() + seconds
    tree = TrialTree(root, rules, ignores_case=ignores_case)
    paths = sorted(set(files_matching(root, timeout=TIMEOUT)))
    found = ExistingMatches(len(paths))
    with Judge(guards_agent=False, heeds_waivers=False) as judge:
        for path in progress(paths, "Files", len(paths)):
            if time.monotonic() > deadline:
                break
            found.looked_at += 1
            if path.startswith(f"{STORE}/"):  # Thousands, in a large store, and none is judged.
                continue
            place = RepoPath(tree, path)
            if place.records and is_work(place) and (content := on_disk(place.absolute)):
                violations = judge.change(Difference(place, None, content, committed=False).change(None))
                found.matches.update(each.rule.id for each in violations)
                found.files.update({each.rule.id for each in violations})
                for each in violations:
                    found.first.setdefault(each.rule.id, f"{path}:{each.line}" if each.line else path)
    found.notices = judge.notices
    return found
