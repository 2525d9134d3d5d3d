from pathrule.operations.record_views import Counts, TreeNode
from pathrule.web.outline import MOST_UNFOLDED, outline


def nodes(packages):
    below = [(f"pkg{n}{rest}", 1 + bool(rest)) for n in range(packages) for rest in ("", "/src/a", "/tests")]
    return [
        TreeNode(path=path, depth=depth, here=Counts(), total=Counts()) for path, depth in [(".", 0), *below]
    ]


def test_a_small_tree_is_shown_whole(tmp_path):
    assert [row.label for row in outline(nodes(2), "", tmp_path)] == [
        ".",
        "pkg0",
        "src/a",
        "tests",
        "pkg1",
        "src/a",
        "tests",
    ]


def test_a_large_tree_opens_only_on_the_way_to_the_chosen_path(tmp_path):
    rows = outline(nodes(MOST_UNFOLDED), "pkg10/tests/test_a.py", tmp_path)
    assert [row.path for row in rows if row.depth == 2] == ["pkg10/src/a", "pkg10/tests"]
    assert [row.path for row in rows if row.on_the_way] == [".", "pkg10", "pkg10/tests"]
    assert sum(row.branches and not row.is_open for row in rows) == MOST_UNFOLDED - 1
