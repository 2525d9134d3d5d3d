import pytest

from pathrule.actions.patches import plan_apply_patch
from pathrule.actions.plan import CallPlan
from pathrule.actions.unified_diff import parse_diff
from pathrule.base.text import UNKNOWN
from tests.support.scans import FILES, create_files, files_foreseen, planned


def changes(root, plan):
    """The new text of each file that differs, or None for one that is gone."""
    after = files_foreseen(root, plan)
    return {name: after.get(name) for name in {*FILES, *after} if after.get(name) != FILES.get(name)}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "*** Add File: n/ew é.txt\n+a\n+\n+*** Delete File: b.txt",
            {"n/ew é.txt": "a\n\n*** Delete File: b.txt\n"},
        ),
        ("*** Delete File: a.txt\n*** Delete File: missing", {"a.txt": None}),
        ("*** Update File: a.txt\n@@\n one\n-two\n+2\n@@\n+end", {"a.txt": "one\n2\nthree\nend\n"}),
        ("*** Update File: a.txt\n@@ two\n-  three\n+3\n*** End of File", {"a.txt": "one\ntwo\n3\n"}),
        ("*** Update File: b.txt\n*** Move to: c.txt\n-bee\n+wasp", {"b.txt": None, "c.txt": "wasp\n"}),
        ("*** Update File: b.txt\n@@\n-other\n+wasp", {"b.txt": f"{UNKNOWN * 2}wasp\n{UNKNOWN}"}),
        ("*** Add File: \n+x\n*** Move to: y\nnonsense", {}),
    ],
)
def test_apply_patch(tmp_path, body, expected, newline):
    root, plan = create_files(tmp_path), CallPlan()
    plan_apply_patch(plan, f"*** Begin Patch\n{body}\n*** End Patch\n".replace("\n", newline), str(root))
    assert changes(root, plan) == expected


def test_a_moved_file_keeps_its_origin(tmp_path):
    root, plan = create_files(tmp_path), CallPlan()
    plan_apply_patch(plan, f"*** Update File: {root / 'b.txt'}\n*** Move to: c.txt\n", str(root))
    assert (plan.actions[-1].origin, plan.actions[-1].moved) == (str(root / "b.txt"), True)


def test_a_diff_that_git_wrote_gives_the_files_that_git_had(repo):
    create_files(repo.root)
    repo.commit()
    new = {"a.txt": "one\n\n-- two\nthree\n", "né w.txt": "x\n", "empty": "", "my docs/t.md": "terms\n"}
    repo.write(new)
    repo.git("rm", "-q", "b.txt", "my docs/terms.md")
    repo.commit()
    patch = repo.root.parent / "change.patch"
    patch.write_text(repo.git("format-patch", "-1", "--stdout"), "utf-8")
    repo.git("reset", "-q", "--hard", "HEAD~")
    plan = planned(repo.root, "git apply ../change.patch")
    assert changes(repo.root, plan) == {**new, "b.txt": None, "my docs/terms.md": None}


def test_wrong_line_counts_do_not_hide_the_next_file():
    patches = parse_diff("--- a\n+++ a\n@@ -1,9 +1,9 @@\n-x\n+y\n--- b\n+++ b\n@@ -1 +1 @@\n-x\n-y\n+z\n")
    assert [(each.new, each.hunks[0].lines) for each in patches] == [
        ("a", ["-x", "+y"]),
        ("b", ["-x", "-y", "+z"]),
    ]
