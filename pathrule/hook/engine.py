"""Answers one event: first the verdict, then whatever this context has not been told yet."""

from __future__ import annotations

import os

from pathrule.base.wording import CLIENT_CAP, joined, one_line, shortened, size
from pathrule.cache.reader import DAMAGE
from pathrule.cache.trees import WorkTrees
from pathrule.clients.events import AFTER, BATCH_END, BEFORE, DENY, PROMPT, START, Answer
from pathrule.delivery.context import ContextBuilder, offers_at
from pathrule.delivery.corrections import name_worktree, withdraw_removed
from pathrule.delivery.session import SessionFile
from pathrule.gates.calls import after_call, before_call
from pathrule.gates.verdict import Verdict
from pathrule.hook.journal import log_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import Refresh, RepoPath
    from pathrule.clients.events import Event
    from pathrule.delivery.session import Session

_NO_STATE = "its state folder cannot be written, so records may arrive more than once and no write is held."
_NO_HOME = "its state folder cannot be written, so it uses a temporary one, and no write is held."


def respond(event: Event, refresh: Refresh) -> Answer:
    trees = WorkTrees(refresh)
    try:
        return _Turn(event, trees).answer()
    except DAMAGE:
        for tree in trees.opened.values():
            try:
                os.unlink(tree.cache.file)
            except OSError:
                pass  # Another hook met the damage first, or the cache was in memory.
        return _Turn(event, WorkTrees(refresh)).answer()


class _Turn:
    def __init__(self, event: Event, trees: WorkTrees) -> None:
        """Does the slow work, so that the session is locked only briefly."""
        self.event = event
        self.trees = trees
        self.verdict = Verdict()
        self.touched: list[RepoPath] = []
        self.written: list[RepoPath] = []
        self.held = False
        self.home = trees.home(event.cwd) if event.kind in (START, PROMPT, BEFORE) else None
        if event.kind == BEFORE:
            from pathrule.delivery.touches import touched_by

            plan, self.verdict = before_call(event, trees)
            self.touched, self.written = touched_by(plan, trees)
        elif event.kind == AFTER:
            self.verdict = after_call(event, trees)
        elif self.home:
            self.home.tree.sweep("rules", "others")

    def answer(self) -> Answer:
        """No fault in delivery can cost a denial."""
        with SessionFile(self.event) as file:
            try:
                answer, piece = self._compose(file.session, can_hold=file.is_lasting)
                self._add_notices(answer, file)
                if not file.save():
                    answer, piece = self._without_state(answer, piece, file)
            except DAMAGE:
                raise
            except Exception as error:
                if not self.verdict.findings:
                    raise
                from pathrule.activity.faults import record_fault

                record_fault(error, self.event.client, self.event.cwd)
                answer, piece = self._stated(None), ContextBuilder(file.session)
        if self.trees.opened:
            tree = self.home.tree if self.home else next(iter(self.trees.opened.values()))
            findings = [] if self.held else self.verdict.findings
            log_answer(tree.cache.workspace_key, self.event, findings, answer, piece)
        return answer

    def _compose(self, session: Session, *, can_hold: bool) -> tuple[Answer, ContextBuilder]:
        event = self.event
        if event.forgets:
            session.forget()
        if event.kind in (START, PROMPT, BATCH_END):
            session.unread.clear()
        read_later = event.kind in (BEFORE, AFTER) or not event.takes_context
        piece = ContextBuilder(session, read_later=read_later, hidden=event.preloaded)
        reason = ""
        if can_hold and self.written and not self.verdict.denies(event.can_ask):
            from pathrule.delivery.hold import hold

            reason = hold(self.written, event, piece)
        self.held = bool(reason)
        answer = Answer(DENY, reason) if reason else self._stated(piece)
        if event.kind in (START, PROMPT, BEFORE):
            self._deliver(piece, spent=size(answer.context or answer.reason))
        answer.context = joined(answer.context, piece.text)
        if not event.takes_context:
            session.waiting, answer.context = joined(session.waiting, answer.context), ""
            # No later event follows a denied call, but the model does read the reason.
            if answer.decision == DENY and size(answer.reason) + size(session.waiting) < CLIENT_CAP:
                answer.reason, session.waiting = joined(answer.reason, session.waiting), ""
        elif session.waiting:
            answer.context = session.take_waiting(answer.context, CLIENT_CAP)
        answer.context = shortened(answer.context, CLIENT_CAP)
        return answer, piece

    def _stated(self, piece: ContextBuilder | None) -> Answer:
        if not (self.verdict.findings or self.verdict.kept):
            return Answer()
        from pathrule.gates.answers import state_report, state_verdict

        if self.event.kind == AFTER:
            return state_report(self.verdict, piece)
        return state_verdict(self.verdict, self.event, piece)

    def _deliver(self, piece: ContextBuilder, spent: int) -> None:
        """`spent` is what the verdict or the hold has taken of the budget."""
        event, home = self.event, self.home
        for tree in list(self.trees.opened.values()):
            withdraw_removed(tree.cache, piece)
        if home:
            name_worktree(home.tree.root, piece)
        if self.touched:
            budget = self.touched[0].tree.cache.budgets["tool"]
            piece.session.touch(self.touched)
            piece.add(offers_at(self.touched, "path"), budget, spent=spent and spent + 1)
        elif home and event.kind == PROMPT:
            from pathrule.delivery.prompt import answer_prompt

            answer_prompt(event.prompt, home, self.trees, piece)
        elif home and event.kind == START:
            from pathrule.delivery.start import deliver_start

            self.verdict.notices += deliver_start(event, home, piece)

    def _add_notices(self, answer: Answer, file: SessionFile) -> None:
        """Faults that last are told in the main conversation alone, or each subagent would repeat them."""
        notices = [*self.event.notices, *self.verdict.notices]
        if not self.event.agent:
            notices += [problem for tree in self.trees.opened.values() for problem in tree.cache.problems]
            notices += [_NO_HOME] if file.is_open and not file.is_lasting else []
        news = filter(file.session.is_news, notices)
        answer.notice = "\n".join(f"pathrule: {one_line(notice, 600)}" for notice in news)

    def _without_state(
        self, answer: Answer, piece: ContextBuilder, file: SessionFile
    ) -> tuple[Answer, ContextBuilder]:
        """A hold that is not recorded would never end, and a notice would come with every call."""
        notice = joined(answer.notice, f"pathrule: {_NO_STATE}")
        if self.held:
            file.session.forget()
            answer, piece = self._compose(file.session, can_hold=False)
        at_start = self.event.kind == START and bool(self.event.session)
        answer.notice = notice if file.is_first_failure() or at_start else ""
        return answer, piece
