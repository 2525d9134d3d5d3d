import pytest

from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

PIPED = "cat api/a.py | head"


@pytest.fixture(autouse=True)
def imported(repo):
    repo.write({".pathrule/config.toml": "format = 1\n", "CLAUDE.md": "Be brief.\n", "api/a.py": "x = 1\n"})
    repo.write({"api/CLAUDE.md": "# Tokens in logs\n\nNever log tokens. ZQNESTED\n"})
    pathrule(repo.root, "import")


def test_a_shell_read_is_pushed_only_what_the_client_misses(repo):
    loads = ["cat api/a.py", "head -n 5 api/a.py", "sed -n '1,5p' api/a.py"]
    misses = [
        PIPED,
        "cd api && cat a.py",
        "cat api/a.py CLAUDE.md",
        "sed -n /x/p api/a.py",
        "echo > api/b.py",
    ]
    assert [line for line in loads + misses if "ZQNESTED" in Claude(repo).plan(line).text] == misses


def test_what_the_client_has_loaded_is_pushed_again_only_after_compaction(claude):
    assert not claude.read("api/a.py").text and not claude.plan(PIPED).text
    assert "ZQNESTED" in claude.subagent().plan(PIPED).text
    claude.start("compact")
    assert "ZQNESTED" in claude.plan(PIPED).text


def test_a_look_or_a_mention_only_names_the_file(repo):
    for first in (lambda each: each.plan("ls api"), lambda each: each.prompt("tokens in logs of api/a.py")):
        claude = Claude(repo)
        text = first(claude).text
        assert "api/CLAUDE.md" in text and "ZQNESTED" not in text
        assert not claude.plan("rg x api").text
        assert "ZQNESTED" in claude.plan(PIPED).text


def test_an_attached_file_loads_its_instructions(claude):
    assert not claude.prompt("explain @api/a.py.").text and not claude.plan(PIPED).text


def test_a_denied_call_loads_nothing(repo, claude):
    repo.record("rule", "frozen", paths=["api"], **PROTECT)
    denial = claude.write("api/b.py")
    assert denial.decision == "deny" and "ZQNESTED" not in denial.text
    assert "ZQNESTED" in claude.plan(PIPED).text


def test_a_first_write_is_still_held_for_an_urgent_rule(repo, claude):
    pathrule(repo.root, "edit", "api-tokens-in-logs", "--priority", "high")
    held = claude.write("api/b.py")
    assert held.decision == "deny" and "ZQNESTED" in held.reason
    reader = Claude(repo)
    reader.read("api/a.py")
    reader.end_batch()
    assert not reader.write("api/b.py").text


def test_a_change_after_the_client_loaded_the_file_is_pushed(repo, claude):
    claude.read("api/a.py")
    repo.write({"api/CLAUDE.md": "# Tokens in logs\n\nNever log tokens or keys. ZQNEWER\n"})
    pathrule(repo.root, "import")
    assert "ZQNEWER" in claude.read("api/a.py").text


def test_a_rule_that_was_widened_is_pushed_where_its_file_does_not_load(repo):
    repo.write({".claude/rules/a.md": "---\npaths:\n  - 'db/**/*.sql'\n---\n# Bound values\n\nZQRULE\n"})
    repo.write({"db/a.sql": "", "db/a.py": ""})
    pathrule(repo.root, "import")
    pathrule(repo.root, "edit", "bound-values", "--path", "db")
    assert ["ZQRULE" in Claude(repo).read(name).text for name in ("db/a.sql", "db/a.py")] == [False, True]
