"""The tree, beside what an agent gets at the chosen path and what that costs."""

from __future__ import annotations

import os
import re

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, files_matching
from pathrule.operations.context import explain_context, pushed_context
from pathrule.operations.reading import list_records
from pathrule.operations.tree import record_tree
from pathrule.records.scopes import is_pattern
from pathrule.web.outline import outline
from pathrule.web.views import Page, Visit, matching_first, page_of


def show(visit: Visit) -> Page:
    path = visit.text("path")
    try:
        if is_pattern(path) and not os.path.lexists(os.path.join(visit.workspace.root, path)):
            return Page("paths.html", _within(visit, visit.workspace.scope(path)))
        return Page("paths.html", _at(visit, path, visit.text("prompt")))
    except UserError as error:
        return Page("paths.html", {**_tree(visit, ""), "error": str(error)}, 400)


def _within(visit: Visit, pattern: str) -> dict[str, object]:
    """No call touches a pattern, so its records are only listed."""
    records = list_records(visit.workspace, path=pattern, statuses=["stable"]).records
    return {**_tree(visit, pattern), "scoped": matching_first(page_of(visit, records), pattern)}


def _at(visit: Visit, path: str, prompt: str) -> dict[str, object]:
    context = explain_context(visit.workspace, [path] if path else [], prompt)
    config, chosen = visit.workspace.config, context.paths[0] if path else ""
    budget = (config.tool_budget if path else 0) + (config.prompt_budget if prompt else 0)
    return {
        **_tree(visit, chosen),
        "applying": matching_first(page_of(visit, context.records), chosen),
        "left_out": page_of(visit, context.near_misses, "left_out_page"),
        "namesakes": page_of(visit, _namesakes(visit.workspace.root, chosen), "files_page"),
        "pushed": pushed_context(visit.workspace, [path] if path else [], prompt, by_meaning=False),
        "budget": budget or config.session_budget,
    }


def _tree(visit: Visit, chosen: str) -> dict[str, object]:
    tree = record_tree(visit.workspace)
    rows = outline(tree.nodes, chosen, visit.workspace.root)
    nearest = max(position for position, row in enumerate(rows) if row.on_the_way)
    shown = page_of(visit, rows, "tree_page", showing=nearest)
    return {"tree": tree, "chosen": chosen, "rows": shown, "nearest": rows[nearest]}


def _namesakes(root: str, path: str) -> list[str]:
    """Return the files whose path holds this one, if it does not exist. The shortest come first."""
    if os.path.lexists(os.path.join(root, path)):
        return []
    literal = re.sub(r"[\\*?[]", r"\\\g<0>", path)
    try:
        return sorted(set(files_matching(root, f":(icase)*{literal}*")), key=lambda file: (len(file), file))
    except GitError:
        return []
