"""Checks that are due before a command or a write, and `require_change` in a diff."""

import pytest

from pathrule.checks.kinds import new_check
from tests.support.cli import pathrule
from tests.support.records import CONFIG

BEFORE_A_COMMIT = {"require_run": "pytest", "before": ["git commit"]}
WITH_A_TEST = {"require_change": ["*_test.py", "CHANGELOG.md"]}


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("git commit -am One", "deny"),
        ("pytest; git commit -am One", "deny"),
        ("pytest && echo x >> src/a.py && git commit -am One", "deny"),
        ("pytest && git add -A && git commit -m One", ""),
        ("pytest | tail -3 && (cd src; git commit -am One)", ""),
        ("git commit --dry-run", ""),
        ("git status", ""),
    ],
)
def test_a_run_is_due_before_a_command(agent_under, line, decision):
    agent = agent_under(BEFORE_A_COMMIT)
    agent.put("src/a.py")
    assert agent.plan(line).decision == decision
    assert agent.stop().decision == ""


def test_a_write_on_the_same_line_is_a_change(agent_under):
    agent = agent_under(BEFORE_A_COMMIT)
    assert agent.plan("git commit --allow-empty -m One").decision == ""
    assert agent.plan("echo x > src/b.py && git add . && git commit -m One").decision == "deny"
    assert agent.plan("echo x > src/b.py && pytest && git commit -am One").decision == ""


def test_what_a_run_changes_needs_no_second_run(agent_under, program):
    agent = agent_under({"require_run": "tidy", "before": "git commit"})
    program("tidy", "echo >> src/a.py; echo >> src/b.py")
    agent.put("src/a.py")
    agent.run("tidy")
    assert agent.plan("git commit -am One").decision == ""


@pytest.mark.parametrize(
    ("wanted", "ran", "counts"),
    [
        ("pnpm test", "pnpm run test", True),
        ("pnpm run test", "pnpm test", True),
        ("pnpm test", "pnpm run build", False),
        ("CI=1 pnpm test", "CI=1 pnpm test", True),
        ("CI=1 pnpm test", "pnpm test", False),
        ("pytest", "rtk pytest -q", True),
    ],
)
def test_spellings_of_a_run(agent_under, program, wanted, ran, counts):
    agent = agent_under({"require_run": wanted})
    program(ran.removeprefix("CI=1 ").split()[0], "true")
    agent.put("src/a.py")
    agent.run(ran)
    assert (agent.stop().decision == "") == counts


def test_a_change_needs_its_partner(agent_under):
    agent = agent_under(WITH_A_TEST)
    agent.put("src/a.py")
    assert "change to src/a.py but none to `*_test.py` or `CHANGELOG.md` breaks rule r" in agent.stop().reason
    agent.run("sh -c 'date > CHANGELOG.md' && git add -A && git commit -qm Both")
    assert agent.stop().notice == ""


def test_a_partner_changed_earlier_on_the_branch_will_do(agent_under, repo):
    agent = agent_under(WITH_A_TEST)
    repo.git("checkout", "-qb", "topic")
    repo.write({"lib/a_test.py": "x\n"})
    repo.commit()
    agent.put("src/a.py")
    assert agent.stop().decision == ""
    assert pathrule(repo.root, "check", "--json").json["findings"] == []


def test_a_diff_shows_a_missing_partner_but_no_run(agent_under, repo):
    agent_under(WITH_A_TEST)
    repo.record("rule", "tests", enforcement="strict", checks=[{"require_run": "pytest"}])
    repo.commit()
    repo.write({"src/a.py": "x = 2\n"})
    result = pathrule(repo.root, "check", "--json", code=1).json
    assert [(each["rule"], each["check"]) for each in result["findings"]] == [("r", "require_change")]
    assert result["notices"] == [
        "not judged, since a diff does not show them: what the agent ran or read (tests)."
    ]


def test_each_context_reads_for_itself(agent_under):
    agent = agent_under({"require_read": "docs/guide.md"})
    agent.run("ls docs/guide.md")
    assert agent.put("README.md").decision == ""
    assert "Changing src/a.py before reading docs/guide.md breaks rule r" in agent.put("src/a.py").reason
    agent.read("docs/guide.md")
    assert agent.put("src/a.py").decision == ""
    assert agent.subagent().put("src/a.py").decision == "deny"
    agent.start("compact")
    assert agent.plan("echo x > src/a.py").decision == "deny"
    agent.run("head -50 docs/guide.md")
    assert agent.put("src/a.py").decision == ""


def test_a_file_that_is_gone_is_not_asked_for(agent_under):
    heard = agent_under({"require_read": "docs/gone.md"}).put("src/a.py")
    assert heard.decision == ""
    assert "file docs/gone.md of rule r does not exist" in heard.notice


@pytest.mark.parametrize(
    ("moment", "meant"), [("commit", "git commit"), ("stpo", "stop"), ("Write", "write")]
)
def test_a_bad_moment_turns_off_that_check_alone(repo, claude, moment, meant):
    checks = [{"require_run": "pytest", "before": moment}, {"forbid_command": "npm"}]
    repo.record("rule", "r", enforcement="strict", checks=checks)
    heard = claude.plan("npm install")
    assert heard.decision == "deny"
    assert f"r.md:5: `before` has `{moment}`, which is no moment" in heard.notice
    assert f"Write `{meant}`" in heard.notice


def test_the_flags_make_the_check(repo):
    repo.write(CONFIG)
    flags = ("--require-run", "pytest", "--require-run", "tox", "--before", "stop", "--before", "git push")
    pathrule(repo.root, "add", "rule", "R", "--strict", *flags)
    shown = pathrule(repo.root, "show", "r", "--json").json
    assert shown["checks"] == [{"require_run": ["pytest", "tox"], "before": ["stop", "git push"]}]


@pytest.mark.parametrize(
    ("commands", "before", "is_kept"),
    [
        (["pytest"], ["stop", "git push"], True),
        (["pytest --cov"], [], True),
        (["pytest", "tox", "true"], [], False),
        (["pytest", "tox"], ["git push"], False),
    ],
)
def test_what_keeps_a_required_run(commands, before, is_kept):
    old = new_check("require_run", ["pytest", "tox"])
    assert old.is_kept_by([new_check("require_run", commands, before=before)]) == is_kept
