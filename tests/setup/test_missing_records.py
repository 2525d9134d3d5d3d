"""Checkouts that lack what git has: sparse ones, worktrees and old branches."""

import json
import shlex

import pytest

from pathrule.hook.process import reply_to
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo

RULE = ".pathrule/rules/gen.md"
SETTINGS = ".claude/settings.json"


@pytest.fixture(autouse=True)
def team(repo):
    repo.write({"gen/a": "", SETTINGS: '{"permissions": {"deny": ["WebFetch"]}}'})
    repo.commit()
    repo.git("branch", "old")
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("memory", "cents", paths=["billing"])
    pathrule(repo.root, "init", "--client", "claude")
    repo.commit()


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("sparse-checkout set gen .claude", "git sparse-checkout add .pathrule"),
        ("sparse-checkout set --sparse-index gen .claude", "git sparse-checkout add .pathrule"),
        ("sparse-checkout set gen .claude .pathrule/memories", "git sparse-checkout add .pathrule"),
        ("rm -rq .pathrule", "git checkout HEAD -- .pathrule"),
        ("switch old", "Merge main"),
    ],
)
def test_missing_rules_are_announced_with_the_remedy(repo, claude, command, remedy):
    repo.git(*command.split())
    assert remedy in claude.start().notice
    for name, code in (("check", 2), ("doctor", None)):
        outcome = pathrule(repo.root, name, code=code)
        assert outcome.code and remedy in outcome.out + outcome.err
    if remedy.startswith("git"):
        repo.run(*remedy.split())
        assert claude.write("gen/a").decision == "deny"


def test_a_trunk_that_only_the_remote_has_is_named(repo, claude):
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.git("switch", "-q", "old")
    repo.git("branch", "-D", "main")
    assert "Merge origin/main" in claude.start().notice


def test_a_worktree_without_the_records_is_announced(repo, tmp_path):
    repo.git("worktree", "add", str(tmp_path / "other"), "old")
    assert f"lacks the .pathrule/ of {repo.root}" in Claude(Repo(tmp_path / "other")).start().notice


def test_records_that_go_during_a_session_are_announced_once_at_the_next_prompt(repo, claude):
    assert not claude.start().notice
    repo.git("sparse-checkout", "set", "gen", ".claude")
    assert ["sparse" in claude.prompt("go on").notice for _ in range(2)] == [True, False]


def test_the_plugin_announces_them_too(repo):
    repo.git("sparse-checkout", "set", "gen")
    payload = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(repo.root)}
    assert "sparse" in reply_to(json.dumps(payload).encode(), "claude", ["--plugin"]).stdout


def test_a_checkout_with_its_rules_passes(repo, claude):
    repo.git("sparse-checkout", "set", ".claude", ".pathrule")
    assert not claude.start().notice
    repo.git("sparse-checkout", "set", ".claude", ".pathrule/rules")
    assert "some records do not arrive" in claude.start().notice
    pathrule(repo.root, "check")


def test_a_repository_that_never_had_records_hears_nothing(tmp_path):
    other = Repo.make(tmp_path / "other")
    other.write({"a/b": ""})
    other.commit()
    other.git("sparse-checkout", "set", "c")
    assert not Claude(other).start().notice


@pytest.mark.parametrize(("kept", "remedy"), [("gen", ".claude .pathrule"), (".pathrule", ".claude")])
def test_init_does_not_replace_what_a_sparse_checkout_leaves_out(repo, kept, remedy):
    repo.git("sparse-checkout", "set", kept)
    assert f"`git sparse-checkout add {remedy}`" in pathrule(repo.root, "init", "--client=claude", code=2).err
    assert repo.git("status", "--porcelain") == ""


def test_init_keeps_what_git_has_of_a_deleted_file(repo):
    (repo.root / SETTINGS).unlink()
    pathrule(repo.root, "init", "--client=claude")
    assert repo.git("status", "--porcelain") == ""
    (repo.root / ".pathrule/config.toml").unlink()
    assert "git restore .pathrule/config.toml" in pathrule(repo.root, "init", code=2).err


@pytest.mark.parametrize(
    "arguments",
    [
        "set gen",
        "set gen .pathrule",
        "set .pathrule/memories .claude",
        "set .pathrule .claude/ gen",
        "set ./.pathrule/rules .claude",
        "init --cone",
        "set --no-cone '/*' '!/gen'",
        "set --no-cone '/*' '!/*/'",
        "set --no-cone '/*' '!*.md'",
        "set --no-cone '/*' '!.*/' /.pathrule/ .claude",
        "set --no-cone gen",
        "list",
        "disable",
    ],
)
def test_an_agent_is_asked_just_where_git_would_drop_the_rules_or_the_hooks(repo, claude, arguments):
    decision = claude.plan(f"git sparse-checkout {arguments}").decision
    repo.call("git", "sparse-checkout", *shlex.split(arguments))
    assert decision == ("" if all((repo.root / file).exists() for file in (RULE, SETTINGS)) else "ask")
