"""Turns an action on a whole folder into actions on its files, listing only where a rule could apply."""

from __future__ import annotations

import os

from pathrule.actions.action import DELETE, Action, unknown_text
from pathrule.base.text import text_on_disk
from pathrule.cache.listing import TooManyFiles, files_in_scope
from pathrule.cache.trees import RepoPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Text
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTrees

MOST_NAMES = 50_000
_MOST_FILES_A_RULE = 1000


def file_by_file(
    writes: list[Action], plan: CallPlan, session_cwd: RepoPath | None, trees: WorkTrees
) -> list[Action]:
    actions = []
    for action in writes:
        if not action.tree:
            actions.append(action)
            continue
        for place in folder_targets(action, session_cwd, trees):
            try:
                actions.extend(_file_actions(action, place))
            except TooManyFiles:
                plan.notices.append(f"{action.path} holds too many files to check them all before the call.")
    return actions


def folder_targets(action: Action, session_cwd: RepoPath | None, trees: WorkTrees) -> list[RepoPath]:
    """Locate the folder of an action. Deleting another whole checkout breaks none of its rules."""
    places = trees.locate(action.path, action.follows)
    if action.operation != DELETE:
        return places
    if session_cwd and os.path.join(session_cwd.tree.root, "").startswith(
        os.path.join(os.path.realpath(action.path), "")
    ):
        return [RepoPath(session_cwd.tree, "")]
    return [place for place in places if place.path]


def _file_actions(action: Action, place: RepoPath) -> Iterator[Action]:
    rules = [rule for rule in place.tree.checking_below(place.parts) if _concerns(rule, action)]
    counts = dict.fromkeys(rules, 0)
    for relative, covering in files_in_scope(rules, place, action.origin or place.absolute, MOST_NAMES):
        if all(counts[rule] >= _MOST_FILES_A_RULE for rule in covering):
            continue
        for rule in covering:
            counts[rule] += 1
        origin = os.path.join(action.origin, *relative.split("/")) if action.origin else ""
        yield Action(
            action.operation,
            place.below(relative).absolute,
            text=_text_of(origin),
            commands=action.commands,
            origin=origin,
            moved=action.moved,
            follows=action.follows,
        )


def _text_of(origin: str) -> Text:
    return (lambda: text_on_disk(origin)) if origin else unknown_text


def _concerns(rule: CachedRecord, action: Action) -> bool:
    if action.operation == DELETE:
        return DELETE in rule.triggers
    return rule.guards_files
