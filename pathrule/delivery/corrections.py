"""Tells a context what has changed: withdrawals, damaged rules, and which worktree it is in."""

from __future__ import annotations

import os

from pathrule.base.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.reader import Cache
    from pathrule.delivery.context import ContextBuilder

_MOST_WITHDRAWN = 30
_MEANWHILE = "Keep to the rule even where nothing stops you, and tell the user."


def withdraw_removed(cache: Cache, context: ContextBuilder) -> None:
    """Say which delivered records are gone, and forget outdated versions so that they could come again."""
    session = context.session
    if session.generations.setdefault(cache.root, cache.generation) == cache.generation or cache.is_partial:
        return
    session.generations[cache.root] = cache.generation
    gone = []
    for key in [key for key, root in session.delivered.items() if root == cache.root]:
        current = [entry.key for entry in cache.by_id(key[0]) if entry.in_force]
        if key not in current:
            del session.delivered[key]
            session.unread.pop(key, None)
            gone += [] if current else [key[0]]
    if gone:
        names = [_with_successor(cache, record_id) for record_id in gone[:_MOST_WITHDRAWN]]
        rest = [f"{len(gone) - len(names)} more"] if len(gone) > len(names) else []
        context.say(f"Withdrawn, and no longer in force: {one_line('; '.join(names + rest), 1200)}")


def name_damaged_rules(cache: Cache, context: ContextBuilder) -> None:
    """Tell each context once of an enforced rule that is damaged, since its checks may stop nothing."""
    for fault in filter(context.session.first_time, cache.damaged_rules):
        context.say(f"An enforced rule is damaged: {one_line(fault, 400)} {_MEANWHILE}")


def name_worktree(root: str, context: ContextBuilder) -> None:
    """Tell an agent in a linked worktree, once, which root to give the MCP tools.

    The MCP server stays in the checkout where it started, unless a call names another.
    """
    if os.path.isfile(os.path.join(root, ".git")) and context.session.first_time(f"worktree {root}"):
        context.say(f'You are in a worktree: give pathrule\'s MCP tools root="{one_line(root, 500)}".')


def _with_successor(cache: Cache, record_id: str) -> str:
    for relation, entry in cache.linking_to(record_id):
        if relation == "supersedes":
            return f"{record_id} (replaced by {entry.id}{entry.written_on and f' on {entry.written_on}'})"
    return record_id
