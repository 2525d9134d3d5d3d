"""What a tool call brings: the records of the paths that it touches, and perhaps a hold."""

from __future__ import annotations

from pathrule.runtime.actions import WRITES
from pathrule.runtime.delivery.slices import offers_at
from pathrule.runtime.events import DENY
from pathrule.runtime.wording import CLIENT_CAP, MARK, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.delivery.slices import Slice
    from pathrule.runtime.events import Answer, Event
    from pathrule.runtime.plan import Plan
    from pathrule.runtime.trees import Spot, WorkTrees

_MOST_PATHS = 300


def deliver_touches(
    event: Event, plan: Plan, trees: WorkTrees, piece: Slice, answer: Answer, can_hold: bool
) -> bool:
    """Add the records of the paths that the call touches. Returns whether the call is held for them."""
    touched, written = _spots(plan, trees)
    if not touched:
        return False
    piece.session.touch(touched)
    room = CLIENT_CAP - size(answer.context or answer.reason) - 1
    budget = min(touched[0].tree.cache.budgets["tool"], room)
    held = False
    if written and can_hold and answer.decision != DENY:
        from pathrule.runtime.delivery.hold import INVITATION, rules_to_hold_for

        offers = [offer for offer in offers_at(written, "hold") if not piece.hidden(offer.entry)]
        if rules := rules_to_hold_for(offers, event, piece.session):
            held, earlier, piece.text = True, piece.text, f"{MARK} {INVITATION}"
            piece.add(rules, budget - size(earlier), again=True)
            answer.decision, answer.reason, answer.context = DENY, piece.text, ""
            budget, piece.text = budget - size(piece.text), earlier
    piece.add(offers_at(touched, "path"), budget)
    return held


def _spots(plan: Plan, trees: WorkTrees) -> tuple[list[Spot], list[Spot]]:
    """The places that the call touches, and those of them that it writes."""
    paths = dict.fromkeys(
        (action.path, action.follows, action.operation in WRITES) for action in plan.actions
    )
    writes_first = sorted((path for path in paths if path[0]), key=lambda path: not path[2])[:_MOST_PATHS]
    located = [
        (spot, writes) for path, follows, writes in writes_first for spot in trees.locate(path, follows)
    ]
    return [spot for spot, _ in located], [spot for spot, writes in located if writes]
