"""Folds the tree, so that a large one stays readable."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pathrule.operations.record_views import TreeNode

MOST_UNFOLDED = 40


@dataclass(frozen=True)
class Row:
    node: TreeNode
    label: str
    """The path from the row above it in the tree."""
    branches: bool
    is_open: bool
    on_the_way: bool
    """The chosen path is this one or lies below it."""


def outline(nodes: Sequence[TreeNode], chosen: str) -> list[Row]:
    """The rows to show: all of a small tree, or the way to the chosen path and what branches off it."""
    rows: list[Row] = []
    above: list[Row] = []
    for position, node in enumerate(nodes):
        if node.depth > len(above):
            continue
        del above[node.depth :]
        on_the_way = not node.depth or f"{chosen}/".startswith(f"{node.path}/")
        row = Row(
            node,
            label=node.path.removeprefix(f"{above[-1].node.path}/") if node.depth > 1 else node.path,
            branches=position + 1 < len(nodes) and nodes[position + 1].depth > node.depth,
            is_open=on_the_way or len(nodes) <= MOST_UNFOLDED,
            on_the_way=on_the_way,
        )
        rows.append(row)
        if row.is_open:
            above.append(row)
    return rows
