"""Replays rules against each source that was asked for, and puts the results together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pathrule.base.git import GitError
from pathrule.checks.check import AnyCheck
from pathrule.records.model import Record
from pathrule.replay import commits as past_commits
from pathrule.replay import existing
from pathrule.replay import sessions as past_sessions
from pathrule.replay.report import Progress, ReplayReport, RuleReplay, no_progress
from pathrule.replay.trial import narrowed
from pathrule.workspace import Workspace

USUAL_COMMITS = 100


def replay_rules(
    workspace: Workspace,
    rules: Sequence[Record],
    *,
    commits: int | None = USUAL_COMMITS,
    sessions: Sequence[str] | None = None,
    progress: Progress = no_progress,
) -> ReplayReport:
    """Report what these rules would have stopped. They need not be saved or in force, but their ids differ.

    commits   How many of the latest to judge, or None.
    sessions  Transcripts, and folders of them; empty for this repository's on this machine; or None.
    """
    replay = _Replay(workspace, rules, progress)
    if commits:
        replay.add_commits(commits)
    if sessions is not None:
        replay.add_sessions(sessions)
    replay.add_existing()
    replay.report.notices = list(dict.fromkeys(replay.report.notices))
    return replay.report


class _Replay:
    def __init__(self, workspace: Workspace, rules: Sequence[Record], progress: Progress) -> None:
        self._root, self._rules, self._progress = workspace.root, rules, progress
        self._ignores_case = workspace.cache().ignores_case
        self.report = ReplayReport(
            rules=[RuleReplay(id=rule.id, enforcement=rule.enforcement, status=rule.status) for rule in rules]
        )

    def add_commits(self, most: int) -> None:
        rules = narrowed(self._rules, past_commits.can_judge)
        replay = past_commits.CommitReplay(self._root, rules, ignores_case=self._ignores_case)
        try:
            replay.run(most, self._progress)
        except GitError as error:
            self.report.notices.append(f"no commits were replayed: {error}")
            return
        self.report.commits = replay.judged
        self.report.notices += [*replay.notices, *self._left_out(rules, "a commit")]
        for result in self._results(rules) if replay.judged else ():
            result.commits = replay.tally.counts[result.id]
            result.hits += replay.tally.hits[result.id]

    def add_sessions(self, paths: Sequence[str]) -> None:
        rules = narrowed(self._rules, past_sessions.can_judge)
        replay = past_sessions.SessionReplay(self._root, rules, ignores_case=self._ignores_case)
        try:
            replay.run(paths, self._progress)
        except GitError as error:
            self.report.notices.append(f"no sessions were replayed: {error}.")
            return
        self.report.sessions, self.report.calls = replay.sessions, replay.calls
        self.report.notices += [*replay.notices, *self._left_out(rules, "a transcript")]
        if not replay.sessions:
            where = f"at {', '.join(paths)}" if paths else "of this repository on this machine"
            self.report.notices.append(f"no session was found {where}.")
        ran, not_run = replay.tallies[True], replay.tallies[False]
        for result in self._results(rules) if replay.sessions else ():
            result.calls, result.calls_not_run = ran.counts[result.id], not_run.counts[result.id]
            result.hits += ran.hits[result.id] + not_run.hits[result.id]

    def add_existing(self) -> None:
        if not (rules := narrowed(self._rules, existing.can_judge)):
            return
        try:
            found = existing.count_existing(
                self._root, rules, ignores_case=self._ignores_case, progress=self._progress
            )
        except GitError as error:
            self.report.notices.append(f"the matches in today's tree were not counted: {error}.")
            return
        self.report.notices += found.notices
        for result in self._results(rules):
            result.existing = found.matches[result.id]

    def _results(self, rules: Sequence[Record]) -> list[RuleReplay]:
        ids = {rule.id for rule in rules}
        return [result for result in self.report.rules if result.id in ids]

    def _left_out(self, judged: Sequence[Record], source: str) -> Iterator[str]:
        """A notice that names the checks which a source cannot judge."""
        kept = {rule.id: rule.checks for rule in judged}
        named = [
            f"{rule.id} ({', '.join(dict.fromkeys(kinds))})"
            for rule in self._rules
            if (kinds := [_named(check) for check in rule.checks if check not in kept.get(rule.id, ())])
        ]
        if named:
            yield f"not judged, since {source} does not show enough: {', '.join(named)}."


def _named(check: AnyCheck) -> str:
    return f"{check.kind} unless `{check.exempt_commands[0]}`" if check.exempt_commands else check.kind
