"""What one answer adds to the activity log."""

from __future__ import annotations

from pathrule.activity import log
from pathrule.clients.events import AFTER, ASK, DENY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.clients.events import Answer, Event
    from pathrule.delivery.context import ContextBuilder
    from pathrule.gates.verdict import Violation

_MOST_FINDINGS = 20


def log_answer(
    workspace_key: str, event: Event, findings: list[Violation], answer: Answer, context: ContextBuilder
) -> None:
    """`findings` are those that the answer states."""
    lines: list[dict[str, object]] = []
    if findings:
        kinds = {DENY: "denial", ASK: "ask", "": "report" if event.kind == AFTER else "warning"}
        broken = [_named(each.rule, check=each.check, path=each.path) for each in findings[:_MOST_FINDINGS]]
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


def _named(entry: CachedRecord, **more: object) -> dict[str, object]:
    return {"id": entry.id, "version": entry.version, **more}
