"""The paths that a tool call touches, whose records it brings."""

from __future__ import annotations

from pathrule.actions.action import WRITES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Action
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import RepoPath, WorkTrees

_MOST_PATHS = 300
_MOST_NAMES_LISTED = 2000


def touched_by(plan: CallPlan, trees: WorkTrees) -> tuple[list[RepoPath], list[RepoPath]]:
    """Return all the paths that a call touches, and those of them that it writes."""
    actions = {(each.path, each.follows, each.operation in WRITES): each for each in plan.actions}
    writes_first = sorted(actions.values(), key=lambda action: action.operation not in WRITES)
    touched: list[RepoPath] = []
    written: list[RepoPath] = []
    for action in writes_first[:_MOST_PATHS]:
        for repo_path in trees.locate(action.path, action.follows):
            repo_paths = [repo_path, *_inside(repo_path, action)] if action.tree else [repo_path]
            touched += repo_paths
            written += repo_paths if action.operation in WRITES else []
    return touched, written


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
