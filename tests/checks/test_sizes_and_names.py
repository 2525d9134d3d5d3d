import pytest

from tests.support.cli import pathrule


@pytest.fixture(autouse=True)
def rule(repo):
    checks = [{"max_lines": 3}, {"require_name": r"^[a-z_]+\.py$"}]
    repo.record("rule", "small", paths=["src"], enforcement="strict", checks=checks)
    repo.write({"src/old/Big.py": "1\n" * 9, "src/ok.py": "1\n", "Loose.py": "2\n"})
    repo.commit()


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("src/a.py", "1\n2\n3\n", ""),
        ("src/a.py", "1\r\n2\r\n3", ""),
        ("src/a.py", "1\n2\n3\n4", "4 lines long (the limit is 3, so move at least 1 elsewhere)"),
        ("src/old/Big.py", "2\n" * 9, ""),
        ("src/old/Big.py", "2\n" * 11, "it had 9, so move at least 2 elsewhere"),
        ("src/Upper/a.py", "", ""),
        ("src/NewOne.py", "", r"its name must match `^[a-z_]+\.py$`"),
    ],
)
def test_sizes_and_names_only_get_better(claude, path, text, said):
    heard = claude.write(path, text)
    assert heard.decision == ("deny" if said else "") and said in heard.text


def test_a_move_within_the_scope_keeps_size_and_name(repo, claude):
    assert claude.plan("mv Loose.py src/").decision == "deny"
    assert claude.plan("mv src/ok.py src/Ok.py").decision == "deny"
    assert "breaks rule" not in claude.bash("mkdir src/New && mv src/old src/older").text
    assert claude.ran.returncode == 0
    pathrule(repo.root, "check")


@pytest.mark.parametrize("typed", ["0", "-1", "many", "2.5", "true", ""])
def test_a_bad_number_turns_off_that_check_alone(repo, claude, typed):
    header = (
        f"type: rule\nenforcement: strict\npaths: [lib]\nchecks:\n- max_lines: {typed}\n- require_name: x"
    )
    repo.write({".pathrule/rules/bad.md": f"---\n{header}\n---\nText.\n"})
    notice = claude.start().notice
    assert "bad.md:6" in notice and "whole number" in notice
    assert claude.write("lib/a").decision == "deny"


@pytest.mark.parametrize(
    ("limit", "name", "code"), [("2", r"^[a-z]+\.py$", 0), ("1,000", r"^[a-z_]+\.py$", 1), ("3", r"\.py$", 1)]
)
def test_only_a_looser_check_weakens(repo, limit, name, code):
    pathrule(repo.root, "edit", "small", "--clear", "checks", "--max-lines", limit, "--require-name", name)
    pathrule(repo.root, "check", "--base", "main", code=code)
