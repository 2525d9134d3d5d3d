"""The paths that hold records, with counts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from pathrule.index.refresh import problems_in
from pathrule.operations.reading import visible, worded
from pathrule.operations.record_views import Counts, Tree, TreeNode
from pathrule.operations.workspace import Workspace
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.runtime.entry import Entry
from pathrule.runtime.globs import Parts, has_wildcard


def record_tree(workspace: Workspace, path: str | None = None, depth: int | None = None) -> Tree:
    """The stable records at and below `path` (by default the root), down to `depth` nodes under it.

    A folder that only leads to one other node is left out.
    """
    cache = workspace.cache()
    entries = [entry for entry in visible(workspace, cache.entries()) if entry.in_force]
    top = () if path is None else _place(workspace.scope(path))
    here: dict[Parts, set[Entry]] = defaultdict(set)
    total: dict[Parts, set[Entry]] = defaultdict(set, {top: set()})
    for entry in entries:
        for place in map(_place, entry.paths):
            if place[: len(top)] == top:
                here[place].add(entry)
                for length in range(len(top), len(place) + 1):
                    total[place[:length]].add(entry)
    branches = Counter(place[:-1] for place in total if place != top)
    listed = {place for place in total if place == top or place in here or branches[place] > 1}
    nodes = []
    for place in sorted(listed):
        level = sum(place[:length] in listed for length in range(len(place)))
        if depth is None or level <= depth:
            name = "/".join(place) or WHOLE_REPOSITORY
            nodes.append(
                TreeNode(path=name, depth=level, here=_count(here[place]), total=_count(total[place]))
            )
    without_path = _count(entry for entry in entries if not entry.paths and not top)
    return Tree(nodes=nodes, without_path=without_path, notices=worded(workspace, problems_in(cache)))


def _place(scope: str) -> Parts:
    """A scope's folders and then, as one name, all from its first wildcard or brace on."""
    names = scope.removesuffix("/**").split("/") if scope not in (WHOLE_REPOSITORY, "**") else []
    for position, name in enumerate(names):
        if has_wildcard(name) or "{" in name or name == ".":
            return (*names[:position], "/".join(names[position:]))
    return tuple(names)


def _count(entries: Iterable[Entry]) -> Counts:
    types = Counter(entry.type for entry in entries)
    return Counts(memories=types["memory"], rules=types["rule"], skills=types["skill"])
