"""Stops a first write until the model has read the rules that govern it.

Context that is added before a tool reaches the model only after the tool ran. A rule with checks is
enforced anyway; one without them can only help if the write waits for it.
"""

from __future__ import annotations

import time

from pathrule.base.places import digest
from pathrule.base.wording import MARK
from pathrule.delivery.context import heading, offers_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.events import Event
    from pathrule.delivery.context import ContextBuilder, Offer
    from pathrule.delivery.session import Session

_INVITATION = (
    "Held once, and nothing was changed: you had not yet seen the rules for this path. "
    "Read them, then repeat the call, adjusted if they require it."
)
_ONE_MESSAGE = 2.0
"""Seconds. Where a client does not mark the end of a message's calls, later ones count as the next."""
_CALLS_REMEMBERED = 200


def hold(written: list[RepoPath], event: Event, context: ContextBuilder) -> str:
    """Return why the call is held, with the rules to read, or "" if it is not held.

    `context` must be empty, and counts those rules as delivered.
    """
    offers = [
        offer
        for offer in offers_at(written, "hold")
        if offer.entry.holds_writes
        and not context.preloaded(offer.entry)
        and not (offer.entry.follows and context.sources().outdated_by(offer.entry))
    ]
    if not (rules := _unseen(offers, event, context.session)):
        return ""
    context.text = f"{MARK} {_INVITATION}"
    context.add(rules, written[0].tree.cache.budgets["tool"], again=True)
    reason, context.text = context.text, ""
    return reason


def _unseen(written: list[Offer], event: Event, session: Session) -> list[Offer]:
    """Those of the written paths' records that the model must see first. The call is noted as held."""
    call = digest(event.call.identity)
    if call in session.held:
        session.unread.clear()
        return []
    read_before = 0.0 if event.ends_batches else time.time() - _ONE_MESSAGE
    unseen = [
        offer
        for offer in written
        if offer.entry.key not in session.delivered
        or session.unread.get(offer.entry.key, 0) > read_before
        or heading(offer.entry) in session.waiting
    ]
    if unseen:
        session.held = [*session.held[-_CALLS_REMEMBERED:], call]
    return unseen
