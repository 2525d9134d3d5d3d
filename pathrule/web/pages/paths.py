"""The tree, beside what an agent gets at the chosen path and what that costs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.operations.context import explain_context, pushed_context
from pathrule.operations.record_views import TreeNode
from pathrule.operations.tree import record_tree
from pathrule.web.views import Page, Visit, page_of


def show(visit: Visit) -> Page:
    path, prompt = visit.text("path"), visit.text("prompt")
    try:
        context = explain_context(visit.workspace, [path] if path else [], prompt)
        pushed = pushed_context(visit.workspace, [path] if path else [], prompt, by_meaning=False)
    except UserError as error:
        return Page("paths.html", {**_tree(visit, ""), "error": str(error)}, 400)
    config = visit.workspace.config
    budget = (config.tool_budget if path else 0) + (config.prompt_budget if prompt else 0)
    values = {
        "applying": page_of(visit, context.records),
        "left_out": page_of(visit, context.near_misses, "left_out_page"),
        "pushed": pushed,
        "budget": budget or config.session_budget,
    }
    return Page("paths.html", {**_tree(visit, context.paths[0] if path else ""), **values})


def _tree(visit: Visit, chosen: str) -> dict[str, object]:
    tree = record_tree(visit.workspace)
    rows = outline(tree.nodes, chosen)
    nearest = max(position for position, row in enumerate(rows) if row.on_the_way)
    shown = page_of(visit, rows, "tree_page", showing=nearest)
    return {"tree": tree, "chosen": chosen, "rows": shown, "nearest": rows[nearest]}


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
