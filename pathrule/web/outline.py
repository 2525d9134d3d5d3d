"""The rows of the tree: the paths that hold records, and the files of each folder that is open."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pathrule.index.update import collector_paused
from pathrule.operations.record_views import Counts, TreeNode
from pathrule.records.model import WHOLE_REPOSITORY

MOST_UNFOLDED = 40
_NO_RECORDS = Counts()


class Row(NamedTuple):
    path: str
    label: str
    """The path from the row above it in the tree."""
    depth: int
    total: Counts
    branches: bool
    is_open: bool
    on_the_way: bool
    """The chosen path is this one or lies below it."""


class _Branch(NamedTuple):
    path: str
    total: Counts
    below: list[_Branch]


@collector_paused()
def outline(nodes: Sequence[TreeNode], chosen: str, root: str) -> list[Row]:
    """Return the way to the chosen path, with all that branches off it. Few records' paths are all shown.

    Only the folders on that way are read, so the size of the repository does not matter.
    """
    unfolds = len(nodes) <= MOST_UNFOLDED

    def rows(branch: _Branch, label: str, depth: int, is_folder: bool) -> Iterator[Row]:
        on_the_way = not depth or f"{chosen}/".startswith(f"{branch.path}/")
        is_open = on_the_way or (unfolds and bool(branch.below))
        branches = is_folder or bool(branch.below)
        yield Row(branch.path, label, depth, branch.total, branches, is_open, on_the_way)
        if is_open:
            prefix = f"{branch.path}/" if depth else ""
            names = _listing(os.path.join(root, branch.path)) if on_the_way and is_folder else {}
            for name, each in _children(branch, prefix, names).items():
                known = names[name] if name in names else _is_folder(root, each.path)
                yield from rows(each, name, depth + 1, known)

    return list(rows(_nested(nodes), WHOLE_REPOSITORY, 0, True))


def _nested(nodes: Sequence[TreeNode]) -> _Branch:
    way: list[_Branch] = []
    for node in nodes:
        way[node.depth :] = [_Branch(node.path, node.total, [])]
        if node.depth:
            way[-2].below.append(way[-1])
    return way[0]


def _children(branch: _Branch, prefix: str, names: dict[str, bool]) -> dict[str, _Branch]:
    """Return what lies below a branch, by label: what holds records, and then the other `names`."""
    children = {}
    for each in branch.below:
        label = each.path.removeprefix(prefix)
        folder, _, rest = label.partition("/")
        if rest and names.get(folder):  # The records' tree skips a folder that leads to one path only.
            children[folder] = _Branch(prefix + folder, each.total, [each])
        else:
            children[label] = each
    return children | {
        name: _Branch(prefix + name, _NO_RECORDS, []) for name in names if name not in children
    }


def _is_folder(root: str, path: str) -> bool:
    """Whether it is a folder that no link leads to."""
    place = os.path.join(root, *path.split("/"))
    return os.path.isdir(place) and os.path.realpath(place) == place


def _listing(folder: str) -> dict[str, bool]:
    """Return the names in a folder, each with whether it is a folder. Those come first."""
    try:
        with os.scandir(folder) as entries:
            found = [(not each.is_dir(follow_symlinks=False), each.name) for each in entries]
    except OSError:
        return {}
    return {name: not is_file for is_file, name in sorted(found) if name != ".git"}
