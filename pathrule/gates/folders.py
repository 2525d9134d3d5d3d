"""Turns an action on a whole folder into actions on its files, listing only where a rule could apply."""

from __future__ import annotations

import os

from pathrule.actions.action import DELETE, WRITES, Action, unknown_text
from pathrule.base.text import text_on_disk
from pathrule.cache.listing import TooManyFiles, files_in_scope
from pathrule.cache.trees import RepoPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Text
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTrees
    from pathrule.gates.judge import Judge

MOST_NAMES = 50_000
_MOST_TEXTS_A_RULE = 1000
_TOO_MANY = "the folder holds too many files to check them all before the call"


def file_by_file(
    action: Action, session_cwd: RepoPath | None, trees: WorkTrees, judge: Judge
) -> Iterator[Action]:
    """The action on each file that a rule covers. The judge is told of the rules that a limit cuts short."""
    origins = trees.locate(action.origin, follows=False)[-1:] if action.moved else []
    for place in folder_targets(action, session_cwd, trees):
        rules = [rule for rule in place.tree.checking_below(place.parts) if _concerns(rule, action)]
        counts = dict.fromkeys(rules, 0)
        try:
            for relative, covering in files_in_scope(
                rules, place, action.origin or place.absolute, MOST_NAMES
            ):
                if all(rule.path_triggers.isdisjoint(WRITES) for rule in covering):
                    # Only its text counts, and a move within a rule's scope adds none.
                    came_from = [origin.below(relative).parts for origin in origins]
                    covering = [rule for rule in covering if not any(map(rule.covers, came_from))]
                    for rule in covering:
                        counts[rule] += 1
                    if all(counts[rule] > _MOST_TEXTS_A_RULE for rule in covering):
                        for rule in covering:
                            judge.skip(rule, place.below(relative).path, _TOO_MANY)
                        continue
                yield _on_file(action, place, relative)
        except TooManyFiles:
            for rule in rules:
                judge.skip(rule, place.path or ".", _TOO_MANY)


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


def _on_file(action: Action, folder: RepoPath, relative: str) -> Action:
    origin = os.path.join(action.origin, *relative.split("/")) if action.origin else ""
    return Action(
        action.operation,
        folder.below(relative).absolute,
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
