"""The paths that a tool call touches, and the records that they bring."""

from __future__ import annotations

import os

from pathrule.actions.action import READ, WRITES
from pathrule.base.wording import size
from pathrule.clients.events import BEFORE
from pathrule.delivery.context import client_may_load, offers_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Action
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import RepoPath, WorkTrees
    from pathrule.clients.events import Answer, Event
    from pathrule.delivery.context import ContextBuilder

_GLANCE_BUDGET = 1000
_MOST_PATHS = 300
_MOST_NAMES_LISTED = 2000


class Touches:
    """The paths of one call.

    opened   Those whose content it reads or changes.
    written  Those of them that it changes.
    glanced  Those that it only lists, searches as a folder, names to a program or runs in.
    """

    def __init__(self, opened: list[RepoPath] | None = None) -> None:
        self.opened = opened or []
        self.written: list[RepoPath] = []
        self.glanced: list[RepoPath] = []

    @classmethod
    def of(cls, plan: CallPlan, trees: WorkTrees) -> Touches:
        actions = {(each.path, each.follows, _depth(each)): each for each in plan.actions}
        touches = cls()
        for action in sorted(actions.values(), key=_depth, reverse=True)[:_MOST_PATHS]:
            for repo_path in trees.locate(action.path, action.follows):
                repo_paths = [repo_path, *_inside(repo_path, action)] if action.tree else [repo_path]
                is_write = action.operation in WRITES
                is_opened = is_write or (action.operation == READ and not os.path.isdir(action.path))
                (touches.opened if is_opened else touches.glanced).extend(repo_paths)
                touches.written += repo_paths if is_write else []
        return touches

    def deliver(self, event: Event, answer: Answer, context: ContextBuilder) -> None:
        """Add the paths' records, in the room that the call's answer leaves."""
        if not (paths := self.opened + self.glanced):
            return
        context.session.touch(paths)
        opened, glanced = (
            context.new(offers_at(each, "path", context.session.delivered))
            for each in (self.opened, self.glanced)
        )
        if client_may_load(event, opened + glanced):
            from pathrule.delivery.left_to_client import LeftToClient

            client = LeftToClient(event, context)
            if event.kind == BEFORE and not answer.decision:
                client.note_call(opened, glanced)
            # A call that is stopped loads nothing, and will be followed by one that does.
            needed = set() if answer.decision else {offer.entry.key for offer in opened}
            later = client.deferred(
                [each for each in context.new(opened + glanced) if each.entry.key not in needed]
            )
            opened, glanced = (
                [each for each in some if each.entry.key not in later] for some in (opened, glanced)
            )
        budget, spent = paths[0].tree.cache.budgets["tool"], size(answer.context or answer.reason)
        spent += bool(spent)
        if opened:
            context.add(opened, budget, spent=spent)
        if glanced:
            context.add_briefly(glanced, min(size(context.text) + _GLANCE_BUDGET, budget - spent))


def _depth(action: Action) -> int:
    """Return how deeply an action touches its path: 2 for a write, 1 for a read, else 0."""
    return 2 if action.operation in WRITES else int(action.operation == READ)


def _inside(folder: RepoPath, action: Action) -> Iterator[RepoPath]:
    """Yield one file for each record below a folder that the call removes, moves or copies."""
    from pathrule.cache.listing import TooManyFiles, files_in_scope

    below = [entry for entry in folder.tree.cache.below(folder.parts) if not entry.covers(folder.parts)]
    waiting = set(below)
    try:
        for name, covering in files_in_scope(
            below, folder, action.origin or folder.absolute, _MOST_NAMES_LISTED
        ):
            if not waiting.isdisjoint(covering):
                waiting.difference_update(covering)
                yield folder.below(name)
    except TooManyFiles:
        pass
