"""Agents that share a checkout, and commands in the background. The programs on PATH are opaque."""

import os
import subprocess
import sys

import pytest

from pathrule.gates.after_command import background
from tests.support.claude import Claude

API = "gen/api.ts"
PROGRAMS = {
    "generate": f'[ -z "$WAIT" ] || read go; echo generated >> {API}',
    "tamper": f"echo by hand >> {API}",
    "idle": "true",
}


@pytest.fixture(autouse=True)
def guarded(repo, tmp_path):
    (tmp_path / "bin").mkdir()
    for name, body in PROGRAMS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n", "utf-8")
        (tmp_path / "bin" / name).chmod(0o755)
    repo.env["PATH"] += f"{os.pathsep}{tmp_path / 'bin'}"
    repo.write({API: "one\n", "db/1.sql": "one\n", "patch.sh": PROGRAMS["tamper"], "build.sh": "generate\n"})
    checks = [{"protect": ["create", "modify", "delete"], "unless_command": "generate"}]
    repo.record("rule", "gen", paths=["gen"], enforcement="strict", checks=checks)
    repo.record("rule", "db", paths=["db"], enforcement="ask", checks=[{"protect": ["modify"]}])
    repo.commit()


@pytest.fixture
def other(repo):
    return Claude(repo)


def broke(heard):
    return "breaks rule" in heard.text


@pytest.mark.parametrize("lines", [["generate"], ["sh build.sh"], ["generate", "generate"]])
def test_anothers_permitted_command_is_not_blamed_but_a_later_breach_is(claude, other, lines):
    assert not broke(claude.bash("idle", meanwhile=lambda: [other.bash(line) for line in lines]))
    assert broke(claude.bash("tamper"))


def test_a_breach_before_or_after_anothers_permitted_command_is_reported(repo, claude, other):
    assert broke(claude.bash("tamper", meanwhile=lambda: other.bash("generate")))
    assert broke(claude.bash("idle", meanwhile=lambda: (other.bash("generate"), repo.run("tamper"))))


def test_a_command_that_is_still_running_excuses_only_what_it_may_write(repo, claude, other):
    other.plan("generate")
    assert not broke(claude.bash("idle", meanwhile=lambda: repo.run("generate")))
    assert broke(claude.bash("idle", meanwhile=lambda: repo.write({"db/1.sql": "two\n"})))
    assert broke(claude.bash("sh patch.sh")), "the script plainly writes the file"


def test_a_command_that_started_after_the_breach_does_not_excuse_it(claude, other):
    assert broke(claude.bash("tamper", meanwhile=lambda: other.plan("generate")))


def test_a_command_that_was_refused_excuses_nothing(claude, other, monkeypatch):
    claude.plan("generate")
    assert broke(claude.bash("tamper"))
    other.plan("generate")
    monkeypatch.setattr(background, "GRACE_NS", 0)
    assert broke(claude.bash("tamper"))


@pytest.mark.parametrize(("line", "more"), [("generate", {"run_in_background": True}), ("generate &", {})])
def test_a_background_command_is_not_blamed_on_the_next_and_then_is_over(repo, claude, line, more):
    call = {"tool_name": "Bash", "tool_input": {"command": line, **more}, "tool_use_id": "t"}
    claude.hook("PreToolUse", **call)
    claude.hook("PostToolUse", **call)
    assert not broke(claude.bash("idle", meanwhile=lambda: repo.run("generate")))
    assert broke(claude.bash("tamper"))


@pytest.mark.skipif(sys.platform == "win32", reason="processes are not listed")
def test_a_background_command_counts_for_as_long_as_its_process_is_there(repo, claude, monkeypatch):
    monkeypatch.setattr(background, "GRACE_NS", 0)
    claude.bash("generate", run_in_background=True)
    environment = os.environ | repo.env | {"WAIT": "1"}
    with subprocess.Popen(["generate"], cwd=repo.root, env=environment, stdin=subprocess.PIPE) as process:
        assert not broke(claude.bash("idle", meanwhile=lambda: process.communicate(b"go\n")))
    assert broke(claude.bash("tamper"))


def test_anothers_approved_write_is_not_blamed(repo, claude, other):
    assert other.write("db/1.sql", "two\n").decision == "ask"
    assert not broke(claude.bash("idle", meanwhile=lambda: repo.write({"db/1.sql": "two\n"})))
    assert not broke(claude.bash("idle", meanwhile=lambda: other.bash("echo 3 > db/1.sql", approve=True)))
    assert broke(claude.bash("idle", meanwhile=lambda: repo.write({"db/1.sql": "four\n"})))


def test_a_write_that_the_user_refused_cannot_be_scripted(repo, claude):
    assert claude.write("db/1.sql", "two\n").decision == "ask"
    assert broke(claude.bash("idle", meanwhile=lambda: repo.write({"db/1.sql": "two\n"})))


def test_anothers_undoing_is_not_blamed(claude, other):
    assert broke(other.bash("tamper"))
    assert not broke(claude.bash("idle", meanwhile=lambda: other.bash(f"git restore {API}")))
