"""The paths that hold records, with counts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from pathrule.base.globs import Parts, has_wildcard
from pathrule.operations.reading import faults_in
from pathrule.operations.record_views import Counts, ScopeTree, TreeNode
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.search.filters import Filters
from pathrule.workspace import Workspace


def record_tree(workspace: Workspace, path: str | None = None, depth: int | None = None) -> ScopeTree:
    """The stable records at and below `path` (by default the root), down to `depth` nodes under it.

    A folder that only leads to one other node is left out.
    """
    cache = workspace.cache()
    top = () if path is None else _place(workspace.scope(path))
    types_by_scope: dict[tuple[str, ...], list[str]] = defaultdict(list)
    stable = Filters(layers=workspace.layers)
    for entry in stable.entries(cache, sorted(stable.candidates(cache))):
        types_by_scope[entry.paths].append(entry.type)
    return ScopeTree(
        nodes=[node for node in _nodes(types_by_scope, top) if depth is None or node.depth <= depth],
        without_path=_count([] if top else types_by_scope[()]),
        notices=faults_in(workspace, cache),
    )


def _nodes(types_by_scope: dict[tuple[str, ...], list[str]], top: Parts) -> Iterator[TreeNode]:
    here: dict[Parts, list[str]] = defaultdict(list)
    total: dict[Parts, list[str]] = defaultdict(list, {top: []})
    for paths, types in types_by_scope.items():
        places = {place for place in map(_place, paths) if place[: len(top)] == top}
        for place in places:
            here[place] += types
        for above in {place[:length] for place in places for length in range(len(top), len(place) + 1)}:
            total[above] += types
    branches = Counter(place[:-1] for place in total if place != top)
    listed = {place for place in total if place == top or place in here or branches[place] > 1}
    for place in sorted(listed):
        yield TreeNode(
            path="/".join(place) or WHOLE_REPOSITORY,
            depth=sum(place[:length] in listed for length in range(len(place))),
            here=_count(here[place]),
            total=_count(total[place]),
        )


def _place(scope: str) -> Parts:
    """A scope's folders and then, as one name, all from its first wildcard or brace on."""
    names = scope.removesuffix("/**").split("/") if scope not in (WHOLE_REPOSITORY, "**") else []
    for position, name in enumerate(names):
        if has_wildcard(name) or "{" in name or name == ".":
            return (*names[:position], "/".join(names[position:]))
    return tuple(names)


def _count(types: list[str]) -> Counts:
    return Counts(memories=types.count("memory"), rules=types.count("rule"), skills=types.count("skill"))
