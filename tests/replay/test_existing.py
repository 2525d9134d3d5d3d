from pathrule.operations.vetting import existing_matches
from tests.support.cli import pathrule

ADD = ("add", "rule", "Log", "--body", "Use the logger.", "--forbid-text", r"print\(")


def test_a_new_check_or_scope_is_told_its_matches(repo):
    repo.write({"a.py": "print(1)\nprint(2)\n", "src/b.py": "\nprint(3)\n"})
    assert "3 existing matches in 2 files, such as a.py:1" in pathrule(repo.root, *ADD).err
    assert "existing" not in pathrule(repo.root, "edit", "log", "--body", "Log it.").err
    assert "existing" not in pathrule(repo.root, "edit", "log", "--forbid-text", "absent").err
    narrowed = pathrule(repo.root, "edit", "log", "--exclude", "a.py").err
    assert "1 existing match in 1 file, such as src/b.py:2" in narrowed


def test_a_count_that_ran_out_of_time_says_so(repo, monkeypatch):
    monkeypatch.setattr(existing_matches, "_SECONDS", -1)
    assert "`pathrule replay log` counts them all" in pathrule(repo.root, *ADD).err
