"""Judges the calls and turns of past sessions, as the before-call gate and the stop gate would have."""

from __future__ import annotations

import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from pathrule.actions.action import COMMIT, WRITES
from pathrule.actions.calls import plan_call
from pathrule.base.errors import UserError
from pathrule.base.git import GitRefused
from pathrule.base.wording import one_line
from pathrule.cache.trees import WorkTrees
from pathrule.checks.check import AnyCheck
from pathrule.checks.subjects import DIFF
from pathrule.clients.transcripts import (
    Compaction,
    PastCall,
    PastTurnEnd,
    TranscriptReader,
    read_transcript,
    transcript_files,
)
from pathrule.gates.before_call import check_call
from pathrule.gates.judge import Judge
from pathrule.gates.session.calls import CallSteps, enter_runs
from pathrule.gates.session.ledger import Ledger
from pathrule.gates.session.stop import judge_turn
from pathrule.gates.verdict import Verdict, Violation
from pathrule.records.model import WHOLE_REPOSITORY, Record
from pathrule.replay.history import GitObjects
from pathrule.replay.report import Progress, ReplayHit
from pathrule.replay.roots import Roots, checkouts, likely_root
from pathrule.replay.scratch import PastFiles, ScratchDisk, ScratchTree
from pathrule.replay.trial import Tally, hit_of, line_of

_CHANGES_BRANCH = re.compile(r"\b(?:git|gh pr)\b.*\b(?:checkout|switch)\b")
_SKIPPED = {
    "files": "files that could not be read, or are no transcripts of Claude Code, Codex or Copilot CLI",
    "lines": "lines that are torn, or of an unknown type",
    "calls": "calls that could not be worked out",
}


def can_judge(rule: Record, check: AnyCheck) -> bool:
    """Whether a transcript can show that a check was broken.

    It does not show all that scripts and the branch changed, nor which files went into a commit.
    """
    needs_staged_files = COMMIT in check.triggers and WHOLE_REPOSITORY not in rule.paths
    return DIFF not in check.triggers and not needs_staged_files


def past_sessions(
    root: str, paths: Sequence[str], skipped: Counter[str], progress: Progress
) -> Iterator[tuple[TranscriptReader, Roots]]:
    """Yield the sessions at these paths or, without any, this repository's, each with its root of then.

    The files and lines that cannot be read are counted in `skipped`.
    """
    own = Roots(checkouts(root))
    files = transcript_files(paths)
    for file in progress(files, "Transcripts", len(files)):
        try:
            transcript = read_transcript(file, lambda cwd: bool(paths or own.root_of(cwd)))
        except OSError:
            transcript = None
        if transcript is None:
            # A client's folder also holds other files, and those of other repositories.
            skipped["files"] += bool(paths)
            continue
        skipped["lines"] += transcript.skipped_lines
        if transcript.items:
            yield transcript, own if own.root_of(transcript.cwd) else Roots([likely_root(transcript, root)])


def skipped_notices(skipped: Counter[str]) -> list[str]:
    return [f"skipped {_SKIPPED[what]}: {count:,}." for what, count in skipped.items() if count]


class SessionReplay:
    """Replays transcripts against rules that they can judge. `tallies` is by whether the call ran."""

    def __init__(self, root: str, rules: Sequence[Record], *, ignores_case: bool) -> None:
        self._root, self._rules, self._ignores_case = root, rules, ignores_case
        self._objects = GitObjects(root)
        self._counted: set[int] = set()
        self._notices: dict[str, None] = {}
        self._skipped: Counter[str] = Counter()
        self.tallies = {True: Tally(), False: Tally()}
        self.sessions = self.calls = 0

    @property
    def notices(self) -> list[str]:
        return [*skipped_notices(self._skipped), *self._notices]

    def run(self, paths: Sequence[str], progress: Progress) -> None:
        """Judge the transcripts at these paths or, without any, this repository's. Raises GitError."""
        with self._objects:
            for transcript, roots in past_sessions(self._root, paths, self._skipped, progress):
                self._replay(transcript, roots)

    def _replay(self, transcript: TranscriptReader, roots: Roots) -> None:
        self.sessions += 1
        past = PastFiles(self._objects, self._root, self._commit_at_start(transcript))
        with tempfile.TemporaryDirectory(prefix="pathrule-replay-") as folder:
            tree = ScratchTree(os.path.realpath(folder), self._rules, past, ignores_case=self._ignores_case)
            session, last = _Session(transcript, roots, tree), None
            for item in transcript.items:
                if isinstance(item, PastCall):
                    last = item
                    try:
                        self._count(session, item, session.call(item))
                    except (OSError, ValueError, RecursionError, UserError):
                        self._skipped["calls"] += 1
                elif isinstance(item, PastTurnEnd) and last:
                    self._count(session, last, session.end_turn(), ends_turn=True)
                elif isinstance(item, Compaction):
                    session.forget_reads(item.agent)

    def _count(self, session: _Session, call: PastCall, verdict: Verdict, *, ends_turn: bool = False) -> None:
        """Count a call or a turn's end, unless it came up before: a resumed session repeats its past."""
        key = hash((call.id, call.at, repr(call.arguments), ends_turn))
        if key not in self._counted:
            self._counted.add(key)
            self.calls += not ends_turn
            as_hit = partial(session.hit, call, ends_turn=ends_turn)
            self.tallies[call.ran or ends_turn].add(verdict.violations, as_hit)
            self._notices.update(dict.fromkeys(map(session.as_it_was, verdict.skipped + verdict.notices)))

    def _commit_at_start(self, transcript: TranscriptReader) -> str:
        """The commit that the session began on; or else the latest before it; or else today's."""
        for question in _questions_for_a_commit(transcript):
            with suppress(GitRefused):
                if commit := self._objects.ask("rev-list", "-1", *question, "--").decode().strip():
                    return commit
        return "HEAD"


def _questions_for_a_commit(transcript: TranscriptReader) -> Iterator[tuple[str, ...]]:
    if re.fullmatch(r"[0-9a-f]{40,64}", transcript.commit):
        yield (transcript.commit,)
    if re.fullmatch(r"[\dTZ:.+-]+", began := transcript.items[0].at):
        yield "--first-parent", f"--before={began}", "HEAD"


class _Session:
    """Takes one session's items through the gates, in its scratch tree."""

    def __init__(self, transcript: TranscriptReader, roots: Roots, tree: ScratchTree) -> None:
        self._transcript, self._roots, self._tree = transcript, roots, tree
        self._root_then = roots.root_of(transcript.cwd)
        self._branch = transcript.branch
        self._ledger = Ledger()
        self._new_texts: dict[str, str] = {}

    def call(self, past: PastCall) -> Verdict:
        tree, moved = self._tree, self._roots.moved(past, self._tree.root)
        call, cwd = self._transcript.tool_call(moved)
        tree.set_branch(self._branch_of(past))
        tree.fetch(cwd)
        if past.ran:
            tree.correct(moved)
        plan, trees = plan_call(call, cwd, ScratchDisk(tree)), self._trees()
        tree.fetch_folders(plan)
        verdict = check_call(call, plan, cwd, trees)
        writes = (action for action in plan.actions if action.operation in WRITES and verdict.violations)
        self._new_texts = {action.path: action.text() for action in writes}
        steps = CallSteps(plan, cwd, trees, self._ledger, past.agent)
        with Judge() as judge:
            verdict.violations += steps.violations(judge)
        verdict.notices += judge.notices
        if past.ran:
            steps.enter(past.id)
            tree.apply(plan)
            enter_runs(self._ledger, past.id, past.status, past.output)
        return verdict

    def end_turn(self) -> Verdict:
        verdict = Verdict()
        judge_turn(self._ledger, self._trees(), verdict, can_send_back=False)
        return verdict

    def forget_reads(self, agent: str) -> None:
        self._ledger.at(self._tree.root).reads.pop(agent, None)

    def hit(self, call: PastCall, violation: Violation, *, ends_turn: bool) -> ReplayHit:
        new_text = self._new_texts.get(os.path.normpath(os.path.join(self._tree.root, violation.path)), "")
        shown = line_of(new_text, violation.line) if violation.line else call.arguments.get("command")
        return hit_of(
            violation,
            session=self._transcript.session,
            call=call.id,
            transcript=str(self._transcript.file),
            ran=call.ran or ends_turn,
            at=call.at,
            message=self.as_it_was(violation.action_text),
            text=one_line(shown) if isinstance(shown, str) and not ends_turn else "",
        )

    def as_it_was(self, text: str) -> str:
        return text.replace(self._tree.root, self._root_then or ".")

    def _branch_of(self, call: PastCall) -> str:
        """The branch that a call was made on; "" if it has changed since it was noted, or is another's."""
        command, folder = (str(call.arguments.get(key, "")) for key in ("command", "workdir"))
        branch = call.branch or self._branch
        if _CHANGES_BRANCH.search(command):
            self._branch = ""
        return branch if self._roots.named_in(f"{call.cwd} {folder} {command}") <= {self._root_then} else ""

    def _trees(self) -> WorkTrees:
        """New for each call, as they remember what is on the disk."""
        trees = WorkTrees.of(self._tree.cache)
        trees.opened[self._tree.root] = self._tree
        return trees
