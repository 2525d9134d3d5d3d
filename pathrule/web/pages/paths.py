"""The tree, beside what an agent gets at the chosen path and what that costs."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.operations.context import explain_context, pushed_context
from pathrule.operations.tree import record_tree
from pathrule.web.outline import outline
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
