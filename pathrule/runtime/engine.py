"""Answers one event: first the verdict, then whatever this context has not been told yet."""

from __future__ import annotations

import os

from pathrule.runtime import activity
from pathrule.runtime.cache import DamagedCache
from pathrule.runtime.checks.findings import Verdict
from pathrule.runtime.delivery.corrections import name_worktree, withdraw_removed
from pathrule.runtime.delivery.slices import Slice
from pathrule.runtime.events import AFTER, ASK, BATCH_END, BEFORE, DENY, PROMPT, START, Answer
from pathrule.runtime.session import SessionFile
from pathrule.runtime.stdlib import DatabaseError
from pathrule.runtime.trees import WorkTrees
from pathrule.runtime.wording import CLIENT_CAP, joined, one_line, shortened, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.events import Event
    from pathrule.runtime.plan import Plan
    from pathrule.runtime.session import Session
    from pathrule.runtime.trees import Refresh

_NO_STATE = "its state folder cannot be written, so records may arrive more than once and no write is held."


def respond(event: Event, refresh: Refresh) -> Answer:
    trees = WorkTrees(refresh)
    try:
        return _Turn(event, trees).answer()
    except (DamagedCache, DatabaseError):
        for tree in trees.opened.values():
            if os.path.exists(tree.cache.file):
                os.unlink(tree.cache.file)
        return _Turn(event, WorkTrees(refresh)).answer()


class _Turn:
    def __init__(self, event: Event, trees: WorkTrees) -> None:
        self.event = event
        self.trees = trees
        self.verdict = Verdict()
        self.plan: Plan | None = None
        self.held = False

    def answer(self) -> Answer:
        """The slow work comes before the session is locked, and no fault in delivery can cost a denial."""
        self._prepare()
        with SessionFile(self.event) as file:
            try:
                answer, piece = self._compose(file.session, can_hold=file.is_open)
                self._add_notices(answer, file.session)
                if not file.save():
                    answer, piece = self._without_state(answer, piece, file)
            except (DamagedCache, DatabaseError):
                raise
            except Exception as error:
                if not self.verdict.findings:
                    raise
                from pathrule.runtime.faults import record_fault

                record_fault(error, self.event.client, self.event.cwd)
                answer, piece = self._stated(None), Slice(file.session)
        self._log(answer, piece)
        return answer

    def _prepare(self) -> None:
        event, trees = self.event, self.trees
        if event.kind in (START, PROMPT) and (home := trees.home(event.cwd)):
            home.tree.sweep("rules", "others")
        elif event.kind == BEFORE:
            from pathrule.runtime.checks.before import check_call, plan_call

            self.plan = plan_call(event.call, event.cwd)
            may_write = bool(event.call.command) and not self.plan.read_only
            if may_write and (home := trees.home(event.cwd)):
                home.tree.sweep("rules")
            self.verdict = check_call(event.call, self.plan, event.cwd, trees)
            watched = any(tree.cache.guarded_folders for tree in trees.opened.values())
            if may_write and watched and self.verdict.enforcement != "strict":
                from pathrule.runtime.aftermath.snapshot import take_snapshot

                take_snapshot(event, self.plan, trees, self.verdict)
        elif event.kind == AFTER and event.call.command:
            from pathrule.runtime.aftermath.pending import pending_file

            if os.path.exists(file := pending_file(event)):
                from pathrule.runtime.aftermath.review import review

                review(file, trees, self.verdict)

    def _compose(self, session: Session, *, can_hold: bool) -> tuple[Answer, Slice]:
        event = self.event
        if event.forgets:
            session.forget()
        if event.kind in (START, PROMPT, BATCH_END):
            session.unread.clear()
        read_later = event.kind in (BEFORE, AFTER) or not event.takes_context
        piece = Slice(session, read_later=read_later, hidden=event.preloaded)
        answer = self._stated(piece)
        if event.kind in (START, PROMPT, BEFORE):
            self._deliver(piece, answer, can_hold)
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

    def _stated(self, piece: Slice | None) -> Answer:
        if not self.verdict.findings:
            return Answer()
        from pathrule.runtime.delivery.verdicts import state_report, state_verdict

        if self.event.kind == AFTER:
            return state_report(self.verdict, piece)
        return state_verdict(self.verdict, self.event, piece)

    def _deliver(self, piece: Slice, answer: Answer, can_hold: bool) -> None:
        event, home = self.event, self.trees.home(self.event.cwd)
        for tree in list(self.trees.opened.values()):
            withdraw_removed(tree.cache, piece)
        if home:
            name_worktree(home.tree.root, piece)
        if self.plan:
            from pathrule.runtime.delivery.touches import deliver_touches

            self.held = deliver_touches(event, self.plan, self.trees, piece, answer, can_hold)
        elif home and event.kind == PROMPT:
            from pathrule.runtime.delivery.prompt import answer_prompt

            answer_prompt(event.prompt, home, self.trees, piece)
        elif home:
            from pathrule.runtime.delivery.start import deliver_start

            self.verdict.notices += deliver_start(event, home, piece)

    def _add_notices(self, answer: Answer, session: Session) -> None:
        """Faults in records are told in the main conversation alone, or each subagent would repeat them."""
        caches = [] if self.event.agent else [tree.cache for tree in self.trees.opened.values()]
        notices = [
            *self.event.notices,
            *self.verdict.notices,
            *(p for cache in caches for p in cache.problems),
        ]
        news = [notice for notice in notices if session.is_news(notice)]
        answer.notice = "\n".join(f"pathrule: {one_line(notice, 600)}" for notice in news)

    def _without_state(self, answer: Answer, piece: Slice, file: SessionFile) -> tuple[Answer, Slice]:
        """A hold that is not recorded would never end, and a notice would come with every call."""
        notice = joined(answer.notice, f"pathrule: {_NO_STATE}")
        if self.held:
            file.session.forget()
            answer, piece = self._compose(file.session, can_hold=False)
        at_start = self.event.kind == START and bool(self.event.session)
        answer.notice = notice if file.is_first_failure() or at_start else ""
        return answer, piece

    def _log(self, answer: Answer, piece: Slice) -> None:
        event, findings = self.event, self.verdict.findings
        lines: list[dict[str, object]] = []
        if findings and not self.held:
            kinds = {DENY: "denial", ASK: "ask", "": "report" if event.kind == AFTER else "warning"}
            broken = [
                {"id": each.rule.id, "version": each.rule.version, "check": each.check, "path": each.path}
                for each in findings[:20]
            ]
            lines.append({"kind": kinds[answer.decision], "records": broken})
        if self.held:
            rules = [offer.entry for offer, _, _ in piece.items if offer.why == "hold"]
            lines.append(
                {"kind": "hold", "records": [{"id": rule.id, "version": rule.version} for rule in rules]}
            )
        if piece.items or piece.text:
            arrived = [
                {
                    "id": offer.entry.id,
                    "version": offer.entry.version,
                    "why": offer.why,
                    "form": form,
                    "size": size,
                }
                for offer, form, size in piece.items
            ]
            total = len(piece.text) + (len(answer.reason) if self.held else 0)
            lines.append({"kind": "delivery", "size": total, "records": arrived})
        if lines:
            tree = next(iter(self.trees.opened.values()))
            cache = (
                findings[0].rule.cache
                if findings
                else piece.items[0][0].entry.cache
                if piece.items
                else tree.cache
            )
            who = {"client": event.client, "session": event.session, "agent": event.agent}
            where = {"event": event.kind, "tool": event.call.tool}
            activity.log(cache.workspace_key, [{**line, **who, **where} for line in lines])
