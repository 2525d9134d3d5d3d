"""Runs an event's handler against the session's state, adds the notices, and logs the answer."""

from __future__ import annotations

from pathrule.activity import log
from pathrule.base.locks import delete_quietly
from pathrule.base.wording import CLIENT_CAP, joined, one_line, shortened, size
from pathrule.cache.reader import DAMAGE
from pathrule.cache.trees import WorkTrees
from pathrule.clients.events import AFTER, ASK, BATCH_END, DENY, START
from pathrule.delivery.context import ContextBuilder
from pathrule.delivery.session import SessionFile
from pathrule.hook.handlers import HANDLERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import Refresh
    from pathrule.clients.events import Answer, Event
    from pathrule.delivery.session import Session
    from pathrule.gates.verdict import Exemption, Violation
    from pathrule.hook.handlers import Handler

_NO_STATE = "its state folder cannot be written, so records may arrive more than once and no write is held."
_NO_HOME = "its state folder cannot be written, so it uses a temporary one, and no write is held."


def respond(event: Event, refresh: Refresh) -> Answer:
    """Answer one event. A cache that turns out to be damaged is built anew, and the event handled again."""
    trees = WorkTrees(refresh)
    try:
        return _run(HANDLERS[event.kind](event, trees))
    except DAMAGE:
        for tree in trees.opened.values():
            delete_quietly(tree.cache.file)
        return _run(HANDLERS[event.kind](event, WorkTrees(refresh)))


def _run(handler: Handler) -> Answer:
    """Make and log the answer. If delivering records fails, the verdict is still given."""
    event, trees = handler.event, handler.trees
    with SessionFile(event) as file:
        try:
            had_unread = bool(file.session.unread)
            answer, context = compose(handler, file.session, can_hold=file.is_lasting)
            if event.ends_batches and (had_unread or file.session.unread or event.kind == BATCH_END):
                from pathrule.hook.marks import add_mark, remove_mark

                (add_mark if file.session.unread else remove_mark)(event)
            answer.notice = joined(answer.notice, _new_notices(handler, file))
            if not file.save():
                answer, context = _without_state(handler, answer, context, file)
        except DAMAGE:
            raise
        except Exception as error:
            if not handler.verdict.violations:
                raise
            from pathrule.activity.faults import record_fault

            record_fault(error, event.client, event.cwd)
            answer, context = handler.state_verdict(None), ContextBuilder(file.session)
    answer.notice = joined(_worded(handler.verdict.skipped), answer.notice)
    if trees.opened:
        tree = handler.cwd.tree if handler.cwd else next(iter(trees.opened.values()))
        stated = [] if handler.held else handler.verdict.violations
        log_answer(tree.cache.workspace_key, event, stated, answer, context)
        if handler.verdict.exemptions and answer.decision != DENY:
            _log_exemptions(tree.cache.workspace_key, event, handler.verdict.exemptions)
    return answer


def compose(handler: Handler, session: Session, *, can_hold: bool) -> tuple[Answer, ContextBuilder]:
    """The handler's answer with its records. Context that this event cannot carry waits for the next."""
    event = handler.event
    if event.forgets:
        session.forget()
    if not handler.is_mid_batch:
        session.unread.clear()
    read_later = handler.is_mid_batch or not event.takes_context
    context = ContextBuilder(session, read_later=read_later, preloaded=event.preloaded)
    answer = handler.answer(context, can_hold=can_hold)
    answer.context = joined(answer.context, context.text)
    if not event.takes_context:
        session.waiting, answer.context = joined(session.waiting, answer.context), ""
        # No later event follows a denied call, but the model does read the reason.
        if answer.decision == DENY and size(answer.reason) + size(session.waiting) < CLIENT_CAP:
            answer.reason, session.waiting = joined(answer.reason, session.waiting), ""
    elif session.waiting:
        answer.context = session.take_waiting(answer.context, CLIENT_CAP)
    answer.context = shortened(answer.context, CLIENT_CAP)
    return answer, context


def notices_for(handler: Handler) -> list[str]:
    """Return what the user must be told once. Lasting faults are told in the main conversation alone."""
    trees = () if handler.event.agent else handler.trees.opened.values()
    faults = [problem for tree in trees for problem in tree.cache.problems]
    return [*handler.event.notices, *handler.verdict.notices, *faults]


def _new_notices(handler: Handler, file: SessionFile) -> str:
    """What the user has not been told yet."""
    notices = notices_for(handler)
    if not handler.event.agent and file.is_open and not file.is_lasting:
        notices.append(_NO_HOME)
    return _worded(list(filter(file.session.is_news, notices)))


def _worded(notices: list[str]) -> str:
    return "\n".join(f"pathrule: {one_line(notice, 600)}" for notice in dict.fromkeys(notices))


def _without_state(
    handler: Handler, answer: Answer, context: ContextBuilder, file: SessionFile
) -> tuple[Answer, ContextBuilder]:
    """The answer for a session that could not be saved.

    A hold that is not recorded would never end, and a notice would come with every call.
    """
    notice = joined(answer.notice, f"pathrule: {_NO_STATE}")
    if handler.held:
        file.session.forget()
        answer, context = compose(handler, file.session, can_hold=False)
    at_start = handler.event.kind == START and bool(handler.event.session)
    answer.notice = notice if file.is_first_failure() or at_start else ""
    return answer, context


_MOST_FINDINGS = 20


def log_answer(
    workspace_key: str, event: Event, violations: list[Violation], answer: Answer, context: ContextBuilder
) -> None:
    """Append the answer to the activity log. `violations` are those that it states."""
    lines: list[dict[str, object]] = []
    if violations:
        kinds = {DENY: "denial", ASK: "ask", "": "report" if event.kind == AFTER else "warning"}
        broken = [_named(each.rule, check=each.check, path=each.path) for each in violations[:_MOST_FINDINGS]]
        lines.append({"kind": kinds[answer.decision], "records": broken})
    held = [_named(offer.entry) for offer, _, _ in context.items if offer.why == "hold"]
    if held:
        lines.append({"kind": "hold", "records": held})
    if context.items or context.text:
        arrived = [
            _named(offer.entry, why=offer.why, form=form, size=size) for offer, form, size in context.items
        ]
        total = len(context.text) + (len(answer.reason) if held else 0)
        lines.append({"kind": "delivery", "size": total, "records": arrived})
    if lines:
        who = {"client": event.client, "session": event.session, "agent": event.agent}
        log.log(
            workspace_key, [line | who | {"event": event.kind, "tool": event.call.tool} for line in lines]
        )


def _log_exemptions(workspace_key: str, event: Event, exemptions: list[Exemption]) -> None:
    """Log what the exceptions let through. A comment's reason is a file's content, and stays out."""
    used = {
        (each.rule.id, each.source, violation.check, violation.path): each.rule
        for each in exemptions
        for violation in each.violations
    }
    records = [_named(rule, why=why, check=check, path=path) for (_, why, check, path), rule in used.items()]
    if records:
        who = {"client": event.client, "session": event.session, "agent": event.agent, "event": event.kind}
        log.log(
            workspace_key,
            [{"kind": "exception", "records": records[:_MOST_FINDINGS], **who, "tool": event.call.tool}],
        )


def _named(entry: CachedRecord, **more: object) -> dict[str, object]:
    return {"id": entry.id, "version": entry.version, **more}
