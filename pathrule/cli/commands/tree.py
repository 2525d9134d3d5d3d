"""Show which paths hold records, with counts."""

from collections.abc import Iterator
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.operations.record_views import Counts, ScopeTree
from pathrule.operations.tree import record_tree
from pathrule.workspace import Workspace


def command(
    path: Annotated[str | None, typer.Argument(metavar="PATH", help="Start here, not at the root.")] = None,
    depth: Annotated[int | None, typer.Option(min=0, metavar="N", help="Go down N levels.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    tree = record_tree(Workspace.find(), path, depth)
    if as_json:
        output.print_json(tree)
        return
    output.print_table(("PATH", "RULES", "MEMORIES", "SKILLS", "WITH ALL BELOW"), _rows(tree))
    output.notify(tree.notices)


def _rows(tree: ScopeTree) -> Iterator[tuple[object, ...]]:
    for node in tree.nodes:
        yield _row(node.path, node.here, node.total)
    if tree.without_path != Counts():
        yield _row("(no path)", tree.without_path, tree.without_path)


def _row(name: str, here: Counts, total: Counts) -> tuple[object, ...]:
    counts = (count or "-" for count in (here.rules, here.memories, here.skills))
    return name, *counts, total.rules + total.memories + total.skills
