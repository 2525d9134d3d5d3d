import json

import pytest

from pathrule.base.contents import MOST_BYTES
from pathrule.replay.report import MOST_HITS
from pathrule.replay.run import replay_rules
from tests.support.records import parse_header, workspace_of
from tests.support.repo import Repo

NO_PRINT = {"forbid_text": r"print\("}


def replayed(repo, *checks, paths=(".",), commits=100):
    """The report on one unsaved draft, and that rule's part."""
    rule, problems = parse_header(f"status: draft\npaths: {json.dumps(paths)}\nchecks: {json.dumps(checks)}")
    assert not problems
    report = replay_rules(workspace_of(repo), [rule], commits=commits)
    return report, report.rules[0]


def commit(repo, files, message="state"):
    repo.write(files)
    return repo.commit(message)


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), "../clone")
    return Repo(repo.root.parent / "clone")


def test_each_commit_is_judged_against_its_parent_and_the_root_against_nothing(repo):
    root = commit(repo, {"a.py": "print(0)\n"})
    commit(repo, {"a.py": "x = 1\nprint(0)\n"})
    added = commit(repo, {"a.py": "x = 1\nprint(0)\n  print(x)\n", "é b.py": "print(2)\n"})
    repo.commit("empty")
    report, rule = replayed(repo, NO_PRINT)
    assert (report.commits, rule.commits, rule.existing, rule.calls, report.notices) == (4, 2, 3, None, [])
    assert [(hit.commit, hit.file, hit.line, hit.text) for hit in rule.hits] == [
        (added, "a.py", 3, "print(x)"),
        (added, "é b.py", 1, "print(2)"),
        (root, "a.py", 1, "print(0)"),
    ]
    assert replayed(repo, NO_PRINT, commits=1)[1].commits == 0
    assert replayed(repo, NO_PRINT, commits=None)[1].commits is None


def test_a_merge_counts_once_with_all_that_it_brought(repo):
    commit(repo, {"a.py": ""})
    repo.git("switch", "-qc", "side")
    commit(repo, {"b.py": "print(1)\n"})
    commit(repo, {"c.py": "print(2)\n"})
    repo.git("switch", "-q", "main")
    commit(repo, {"d.py": ""})
    repo.git("merge", "-q", "--no-edit", "side")
    report, rule = replayed(repo, NO_PRINT)
    assert (report.commits, rule.commits) == (3, 1)
    assert [hit.file for hit in rule.hits] == ["b.py", "c.py"]


def test_a_rename_gains_a_match_only_when_it_enters_the_scope(repo):
    commit(repo, {"tools/a.py": "print(1)\n", "src/keep.py": ""})
    repo.git("mv", "tools/a.py", "src/a.py")
    entered = repo.commit()
    repo.git("mv", "src/a.py", "src/b.py")
    repo.commit()
    assert [hit.commit for hit in replayed(repo, NO_PRINT, paths=["src"])[1].hits] == [entered]


def test_a_changed_mode_is_no_change(repo):
    commit(repo, {"db/1.sql": "1\n"})
    (repo.root / "db/1.sql").chmod(0o755)
    repo.commit()
    commit(repo, {"db/1.sql": "2\n"}, "Edit it\n\nMore.")
    _, rule = replayed(repo, {"protect": ["modify"], "committed_only": True}, paths=["db"])
    assert (rule.commits, rule.existing, rule.hits[0].text) == (1, None, "Edit it")


@pytest.mark.parametrize(
    "check", [{"max_lines": 1}, {"require_name": "^a"}, {"require_text": "^#"}, {"forbid_syntax": "f($$$)"}]
)
def test_sizes_names_and_syntax_are_judged_in_commits_and_in_the_tree(repo, check):
    commit(repo, {"a.py": "# f(1)\n"})
    broke = commit(repo, {"b.py": "x = 1\nf(x)\n"})
    _, rule = replayed(repo, check, paths=["*.py"])
    assert ([hit.commit for hit in rule.hits], rule.existing) == ([broke], 1)


def test_files_that_change_together_are_judged_by_the_commit_alone(repo):
    commit(repo, {"schema.sql": "1", "docs/db.md": "1"})
    alone = commit(repo, {"schema.sql": "2"})
    repo.write({"docs/db.md": "today's edit"})
    _, rule = replayed(repo, {"require_change": "docs"}, paths=["schema.sql"])
    assert [hit.commit for hit in rule.hits] == [alone]


@pytest.mark.parametrize(
    "check",
    [
        {"forbid_command": "npm install"},
        {"protect": ["read"]},
        {"protect": ["create"], "unless_command": "make gen"},
        {"require_run": "pytest"},
    ],
)
def test_what_a_commit_cannot_show_has_no_count_and_is_named(repo, check):
    commit(repo, {"a.py": "print(1)\n"})
    report, rule = replayed(repo, check)
    assert (rule.commits, rule.existing) == (None, None)
    assert f"x ({next(iter(check))}" in report.notices[0]
    in_part, rule = replayed(repo, check, NO_PRINT)
    assert (rule.commits, in_part.notices) == (1, report.notices)


def test_a_waived_commit_is_not_counted(repo):
    commit(repo, {"a.py": "print(1)\n"}, "Print\n\nPathrule-Waive: x it is a script")
    report, rule = replayed(repo, NO_PRINT)
    assert rule.commits == 0 and "Pathrule-Waive" in report.notices[0]


def test_binary_files_are_passed_over_and_huge_ones_are_named(repo):
    files = {"small.bin": b"\0print(", "big.bin": b"\0print(" * 10**5, "wide.py": "print(1)".encode("utf-16")}
    commit(repo, {**files, "huge.py": "print(\n" + " " * MOST_BYTES, "z.py": "print(1)\r\n"})
    report, rule = replayed(repo, NO_PRINT)
    assert [hit.file for hit in rule.hits] == ["wide.py", "z.py"]
    assert report.notices == ["rule x was not checked on huge.py: too large to judge, or unreadable."]


def test_a_submodule_is_one_file_without_text(repo):
    first = commit(repo, {"a.py": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},lib")
    repo.git("commit", "-qm", "Add lib")
    report, rule = replayed(repo, NO_PRINT, {"protect": ["create"]}, paths=["lib"])
    assert ([hit.check for hit in rule.hits], report.notices) == (["protect"], [])


def test_a_shallow_clones_first_commit_is_not_taken_for_a_root(repo):
    for number in range(3):
        commit(repo, {"a.py": f"print(1)\nx = {number}\n"})
    report, rule = replayed(clone(repo, "--depth=2"), NO_PRINT)
    assert (report.commits, rule.commits) == (1, 0) and "--unshallow" in report.notices[0]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(repo, lacking):
    for number in range(3):
        commit(repo, {"a.py": f"print(1)\nx = {number}\n"})
    commit(repo, {"b.py": "print(2)\n"})
    partial = clone(repo, f"--filter={lacking}")
    partial.git("config", "protocol.file.allow", "always")
    objects = partial.git("count-objects", "-v")
    report, rule = replayed(partial, NO_PRINT)
    assert partial.git("count-objects", "-v") == objects
    assert [hit.file for hit in rule.hits] == (["b.py"] if lacking == "blob:none" else [])
    assert "downloads nothing" in report.notices[0]


def test_without_a_commit_only_the_tree_is_counted(repo):
    repo.write({"a.py": "print(1)\n", "build/b.py": "print(1)\n", ".gitignore": "build\n"})
    report, rule = replayed(repo, NO_PRINT)
    assert (rule.commits, rule.existing) == (None, 1) and "no commit yet" in report.notices[0]


def test_a_long_history_is_counted_whole_while_its_hits_are_limited(repo):
    one = "commit refs/heads/main\ncommitter A <a@b> 0 +0000\ndata 0\nM 644 inline {}.py\ndata 6\nprint(\n"
    repo.run("git", "fast-import", stdin="".join(map(one.format, range(MOST_HITS + 50))))
    _, rule = replayed(repo, NO_PRINT, commits=10**12)
    assert (rule.commits, len(rule.hits)) == (MOST_HITS + 50, MOST_HITS)


def test_messages_are_judged_and_a_merge_answers_for_those_that_it_brought(repo):
    commit(repo, {"a.py": ""}, "feat: a")
    sloppy = commit(repo, {"src/b.py": ""}, "stuff")
    repo.git("switch", "-qc", "side")
    commit(repo, {"c.py": ""}, "wip")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    check = {"require_message": r"\Afeat:"}
    merge, direct = replayed(repo, check)[1].hits
    assert "`wip`" in merge.message and direct.commit == sloppy
    assert [hit.commit for hit in replayed(repo, check, paths=["src"])[1].hits] == [sloppy]


def test_a_line_with_an_exception_is_no_hit(repo):
    commit(repo, {"a.py": "print(1)  # pathrule-allow: x the script's output\n"})
    _, rule = replayed(repo, NO_PRINT)
    assert (rule.commits, rule.existing) == (0, 0)
