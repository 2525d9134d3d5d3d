"""What a new context is told: how pathrule works, what applies where it stands, and where the rest is."""

from __future__ import annotations

import os

from pathrule.activity.checkpoints import read_checkpoint
from pathrule.activity.housekeeping import tidy
from pathrule.base.git import GitError, files_matching
from pathrule.base.places import STORE, worktrees_within
from pathrule.base.wording import one_line
from pathrule.delivery.context import offers_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.reader import Cache
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.events import Event
    from pathrule.delivery.context import ContextBuilder

_GIT_TIMEOUT = 0.3
_INTRODUCTION = (
    "This repository attaches memories (what is true), rules (what must not happen) and skills "
    "(how a job is done) to its paths. They arrive as you touch each path.\n"
    "MCP server pathrule: search_records and read_records fetch more; read a skill before you follow it. "
    "Save a lasting lesson with write_memory, and leave a note for the next session with log_activity."
)


def deliver_start(event: Event, cwd: RepoPath, context: ContextBuilder) -> list[str]:
    """Add the introduction and the working folder's records to a new context. Returns the user's notices."""
    cache = cwd.tree.cache
    if not cache.record_count and not os.path.isdir(os.path.join(cache.root, STORE)):
        return []
    if context.session.first_time("introduction"):
        context.say(_INTRODUCTION)
        say_map(cache, context)
        if not event.agent and (checkpoint := read_checkpoint(cache)):
            context.say(checkpoint)
    context.add(offers_at([cwd], "start"), cache.budgets["session"])
    if event.agent:
        return []
    tidy()
    nested = [
        f"{folder}/{STORE} is ignored: a repository has one store, at its root. Move its records there."
        for folder in nested_stores(cache.root)
    ]
    return nested + _rules_in_worktrees(cache) + _changed_sources(cache, context)


def _changed_sources(cache: Cache, context: ContextBuilder) -> list[str]:
    """Tell the model of instruction files that were edited after their import. Returns the user's notice."""
    records = cache.following()
    if not (files := context.sources().changed(records) if records else []):
        return []
    # Each is named once more when an outdated record would have come, unless that was just now.
    unsaid = [file for file in files if f"changed {file}" not in context.session.said]
    context.say_changed([file for file in unsaid if context.session.first_time(f"edited {file}")])
    return [
        f"{one_line(', '.join(files), 300)} changed since the last import, and outdated records are "
        "no longer pushed. Run `pathrule import` to bring them up to date."
    ]


def _rules_in_worktrees(cache: Cache) -> list[str]:
    """Return a notice for each enforced rule with a scope inside a linked worktree, where it cannot hold."""
    return [
        f"rule {rule.id} stops nothing in {path}, a linked work tree that has its own rules."
        for path in worktrees_within(cache.root)
        for parts in [cache.parts(path)]
        for rule in cache.below(parts, checked_only=True)
        if rule.binding and any(pattern[: len(parts)] == parts for pattern in rule.patterns)
    ]


def say_map(cache: Cache, context: ContextBuilder) -> None:
    if places := ", ".join(f"{one_line(place, 60)} ({count})" for place, count in cache.part("map")):
        context.say(f"Records by path: {places}")


def nested_stores(root: str) -> list[str]:
    """The folders below the root that hold a store of their own."""
    try:
        paths = files_matching(root, f":(glob)*/**/{STORE}/**", f":(exclude){STORE}", timeout=_GIT_TIMEOUT)
    except GitError:
        return []
    return sorted({path.partition(f"/{STORE}/")[0] for path in paths})[:5]
