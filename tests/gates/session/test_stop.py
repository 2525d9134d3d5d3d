"""The stop gate, with `require_run`."""

import pytest

from pathrule.base.places import state_folder
from pathrule.clients.events import GO_ON
from pathrule.gates.session.failures import reports_failure
from tests.gates.session.conftest import Agent
from tests.support.claude import Heard


@pytest.fixture
def agent(agent_under):
    return agent_under({"require_run": "pytest"})


def test_the_agent_is_sent_back_once_and_then_the_user_is_told(agent):
    agent.put("src/a.py")
    first, second = agent.stop(), agent.stop()
    assert first.decision == "block"
    assert "`pytest` has not run since the change to src/a.py breaks rule r" in first.reason
    assert (second.decision, second.text) == ("", "")
    assert "rule r is not kept" in second.notice
    agent.prompt("What does this do?")
    agent.put("README.md")
    assert agent.stop() == type(first)()


def test_it_is_sent_back_at_most_three_times_a_turn(agent):
    decisions = []
    for n in range(5):
        agent.put("src/a.py", f"x = {n + 2}\n")
        decisions.append(agent.stop().decision)
    assert decisions == ["block", "block", "block", "", "block"]


def test_a_turn_after_an_interrupted_one_is_not_stopped(agent):
    agent.put("src/a.py")
    agent.prompt("Wait. Why that?")
    assert agent.stop().decision == ""


@pytest.mark.parametrize(("prompt", "returns"), [("Wait. Do it another way.", 3), (f"Run it. {GO_ON}", 1)])
def test_the_users_prompt_begins_a_new_count_and_an_echoed_return_does_not(agent, prompt, returns):
    def is_sent_back(n):
        agent.put("src/a.py", f"x = {n + 2}\n")
        return agent.stop().decision == "block"

    assert is_sent_back(0) and is_sent_back(1)
    agent.prompt(prompt)
    assert [is_sent_back(n) for n in range(2, 6)].index(False) == returns


def test_news_of_a_background_task_begins_no_turn(agent):
    news = "<task-notification>\n<task-id>b1</task-id>\n<status>completed</status>\n</task-notification>"
    agent.put("src/a.py")
    agent.prompt(news)
    assert agent.stop().decision == "block"
    agent.prompt(news)
    assert "rule r is not kept" in agent.stop().notice


def test_a_question_that_interrupts_a_return_ends_in_silence(agent):
    agent.put("src/a.py")
    assert agent.stop().decision == "block"
    agent.prompt("Wait. Why that?")
    assert agent.stop() == Heard()


@pytest.mark.parametrize(
    ("text", "line", "is_owed"),
    [
        ("good", "pytest", False),
        ("good", "cd src && env A=1 pytest -q 2>&1 | tail -5", False),
        ("good", "pytest | grep FAILED", False),
        ("good", "pytest; echo done", False),
        ("good", "echo x >> src/a.py && pytest", False),
        ("good", "pytest > src/../out.log", False),
        ("good", "pytest && echo x >> src/a.py", True),
        ("good", "false && pytest | tail", True),
        ("good", "cat /proc/self/nothing && pytest | tail", True),
        ("good", "pytest --version", True),
        ("good", "pytest --collect-only -q", True),
        ("good", "pytest &", True),
        ("good", "echo pytest", True),
        ("bad", "pytest", True),
        ("bad", "pytest | tail -5", True),
        ("bad", "pytest || true", True),
        ("bad", "pytest\necho done", True),
        ("bad", "if pytest; then echo ok; fi", True),
        ("bad", "set -o pipefail; pytest | head -0", True),
    ],
)
def test_which_runs_count(agent, text, line, is_owed):
    agent.put("src/a.py", text)
    agent.run(line)
    assert (agent.stop().decision == "block") == is_owed


@pytest.mark.parametrize("result", [{"interrupted": True}, {"backgroundTaskId": "b1"}])
def test_a_run_that_has_not_ended_does_not_count(agent, result):
    agent.put("src/a.py")
    agent.run("pytest", **result)
    assert agent.stop().decision == "block"


def test_a_later_change_needs_a_new_run_unless_it_is_undone(agent):
    agent.put("src/a.py", "x = 2\n")
    agent.run("pytest")
    agent.put("src/a.py", "x = 3\n")
    assert agent.stop().decision == "block"
    agent.put("src/a.py", "x = 2\n")
    assert agent.stop().notice == ""


def test_only_the_sessions_own_lasting_changes_are_owed(agent, repo, program):
    repo.write({"src/mine.py": "A person's edit.\n", ".gitignore": "*.tmp\n"})
    Agent(repo).put("src/theirs.py")
    agent.put("src/scratch.tmp")
    agent.put("src/a.py", "x = 2\n")
    agent.run("git checkout src/a.py")
    assert agent.stop().decision == ""
    program("codemod", "echo y >> src/mine.py")
    agent.run("codemod")
    assert "the change to src/mine.py breaks" in agent.stop().reason


def test_a_commit_settles_nothing(agent):
    agent.put("src/a.py")
    agent.run("git commit -qam Change")
    assert agent.stop().decision == "block"


def test_a_subagents_changes_and_runs_count_for_its_session(agent):
    agent.subagent().put("src/a.py")
    assert agent.stop().decision == "block"
    agent.subagent("a2").run("pytest")
    assert agent.stop().notice == ""


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_what_is_owed_outlasts(agent, source):
    agent.put("src/a.py")
    agent.start(source)
    assert agent.stop().decision == "block"


def test_an_advisory_rule_only_tells_the_user(agent_under):
    agent = agent_under({"require_run": "pytest"}, enforcement="advisory")
    agent.put("src/a.py")
    heard = agent.stop()
    assert (heard.decision, heard.text) == ("", "")
    assert "`pytest` has not run" in heard.notice


def test_a_ledger_that_cannot_be_kept_is_announced(agent, repo):
    agent.put("src/a.py")
    for file in (repo.root / state_folder() / "sessions").iterdir():
        if b"turn_began" in file.read_bytes():
            file.unlink()
            file.mkdir()
    heard = agent.stop()
    assert heard.decision == ""
    assert "what a session must run, change or read are off" in heard.notice


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("==== 1 failed, 2 passed in 0.1s ====", True),
        ("\x1b[31mTests:       2 failed\x1b[0m, 9 passed, 11 total", True),
        ("      Tests  1 failed | 3 passed (4)", True),
        ("  3 failing", True),
        (" 1 fail", True),
        ("Tests run: 5, Failures: 1, Errors: 0", True),
        ("12 examples, 2 failures", True),
        ("FAIL\texample.test/pkg\t0.1s", True),
        ("test result: FAILED. 1 passed; 1 failed; 0 ignored", True),
        ("src/a.ts(1,1): error TS2304: Cannot find name 'b'.", True),
        ("Found 3 errors in 2 files (checked 9 source files)", True),
        ("make: *** [Makefile:2: test] Error 1", True),
        ("bash: pytest: command not found", True),
        ("pkg/a.go:12:3: undefined: b", True),
        ("2 issues:\n* errcheck: 2", True),
        ("web:test: (fail) adds up [1.2ms]", True),
        ("bash: line 1: cd: pkg: No such file or directory", True),
        ("    a_test.go:12: the server is up", False),
        ("0 issues.", False),
        ("test result: ok. 2 passed; 0 failed; 0 ignored", False),
        ("3 passed, 1 xfailed in 0.1s", False),
        ("Tests run: 5, Failures: 0, Errors: 0", False),
        ("Found 2 errors (2 fixed, 0 remaining).", False),
        ("3 problems (0 errors, 3 warnings)", False),
        ("  ✓ gives up after 3 failures", False),
        ("WARN the server answered with a 500 error", False),
    ],
)
def test_a_summary_of_failure_is_known(output, failed):
    assert reports_failure(f"Starting\n{output}\n") == failed
