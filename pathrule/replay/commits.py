"""Judges past commits one by one, as the diff gate would have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pathrule.actions.action import COMMIT, WRITES
from pathrule.base.git_log import SHALLOW, depth_of
from pathrule.base.wording import one_line
from pathrule.cache.trees import RepoPath
from pathrule.checks.check import AnyCheck
from pathrule.checks.subjects import DIFF, SessionHistory
from pathrule.gates.diff import unjudged, waivers
from pathrule.gates.diff.checking import judge_as_a_whole
from pathrule.gates.differences import Difference
from pathrule.gates.judge import Judge
from pathrule.gates.messages import of_next_commit
from pathrule.gates.renames import pair_renames
from pathrule.gates.results import CheckResult, ReportedViolation
from pathrule.gates.verdict import Violation
from pathrule.records.model import Record
from pathrule.replay.history import ChangedFile, GitObjects, PastCommit
from pathrule.replay.report import Progress, ReplayHit
from pathrule.replay.trial import Tally, TrialTree, hit_of, line_of

_SHOWN_BY_A_COMMIT = {*WRITES, DIFF, COMMIT}


def can_judge(rule: Record, check: AnyCheck) -> bool:
    """Whether a commit can show that a check was broken. It does not show which command made a change."""
    return not _SHOWN_BY_A_COMMIT.isdisjoint(check.triggers) and not check.exempt_commands


class CommitReplay:
    """Replays commits against rules that they can judge. `judged` stays None where there is no history."""

    def __init__(self, root: str, rules: Sequence[Record], *, ignores_case: bool) -> None:
        self._tree = TrialTree(root, rules, ignores_case=ignores_case)
        self._history = GitObjects(root)
        self._submodules: set[str] = set()
        self._waived = 0
        self.tally = Tally()
        self.judged: int | None = None
        self.notices: list[str] = []

    def run(self, most: int, progress: Progress) -> None:
        """Judge the latest commits. Raises GitError."""
        depth = depth_of(self._tree.root)
        if depth in ("none", "empty"):
            cause = "there is no commit yet" if depth == "empty" else "git finds no repository here"
            self.notices.append(f"no commits were replayed: {cause}.")
            return
        self.judged = 0
        with self._history, Judge(guards_agent=False, heeds_waivers=False) as judge:
            length = self._history.length(most)
            for commit in progress(self._history.commits(length), "Commits", length):
                if commit.files is not None:
                    self._replay(commit, commit.files, judge)
                    self.judged += 1
                    judge.exemptions.clear()
        self.notices += [*self._gaps(length - self.judged, is_shallow=depth == "shallow"), *judge.notices]

    def _replay(self, commit: PastCommit, files: list[ChangedFile], judge: Judge) -> None:
        differences = {each.place.path: each for each in self._differences(files)}
        pair_renames(list(differences.values()))
        found = [violation for each in differences.values() for violation in judge.change(each.change(None))]
        paths = [file.path for file in files]
        found += judge_as_a_whole(self._tree, paths, _OneCommit(paths), judge)
        if not (found or self._tree.cache.judges_commits):
            return
        messages = [each.message for each in (commit, *self._history.merged_by(commit))]
        for message in messages:
            found += of_next_commit(message, paths, RepoPath(self._tree, ""), judge)

        def as_hit(violation: Violation) -> ReplayHit:
            changed = differences.get(violation.path) if violation.line else None
            text = line_of(changed.after.text(), violation.line) if changed and changed.after else ""
            shown = one_line(text or commit.message.partition("\n")[0])
            return hit_of(violation, commit=commit.hash, at=commit.at, text=shown)

        self.tally.add(self._not_waived(messages, found), as_hit)

    def _differences(self, files: list[ChangedFile]) -> Iterator[Difference]:
        for path, *names, is_submodule in files:
            place = RepoPath(self._tree, path)
            if is_submodule:
                self._submodules.add(path)
            if names[0] != names[1] and any(rule.guards_files for rule in place.records):
                old, new = (self._history.content(name, is_submodule=is_submodule) for name in names)
                yield Difference(place, old, new, committed=old is not None)

    def _not_waived(self, messages: list[str], found: list[Violation]) -> list[Violation]:
        if not (given := [waiver for message in messages for waiver in waivers.in_message(message, "")]):
            return found
        reported = list(map(ReportedViolation.of, found))
        result = waivers.with_waivers(CheckResult(findings=reported, waivers=given), self._tree.cache, ())
        left = [each for each, its in zip(found, reported, strict=True) if its in result.findings]
        self._waived += len(left) < len(found)
        return left

    def _gaps(self, skipped: int, *, is_shallow: bool) -> Iterator[str]:
        if skipped:
            remedy = SHALLOW if is_shallow else "This clone is partial, and a replay downloads nothing."
            yield f"{skipped:,} of the commits could not be compared with their parents. {remedy}"
        if self._history.missing:
            yield "this clone lacks the text of some earlier files, and a replay downloads nothing."
        if self._waived:
            yield f"what a Pathrule-Waive trailer allowed in {self._waived:,} of the commits is not counted."
        yield from unjudged.within_submodules(self._tree.cache, sorted(self._submodules))


class _OneCommit(SessionHistory):
    """A commit stands for its branch, as a squashed or merged one does."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = paths

    def changed_on_branch(self) -> list[str]:
        return self._paths
