"""Try, `check_action` and `check --command` answer as the hook does."""

import re

import pytest

from pathrule.server.read_tools import CheckAction
from pathrule.trial import check_action
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.records import workspace_of
from tests.web import shop
from tests.web.site import served, words

CALLS = {
    "git push -f": ("deny", "Denied"),
    "rm db/migrations/001_orders.sql": ("ask", "Needs approval"),
    "cd web && npm install": ("warn", "Goes through with a warning"),
    "touch jobs/new.py": ("hold", "Held once"),
    "touch jobs/new.py; rm db/migrations/001_orders.sql": ("hold", "Held once"),
    "touch jobs/new.py; git push -f": ("deny", "Denied"),
    "touch notes.txt": ("pass", "Goes through It"),  # The root's rule came at the start.
    "touch api/new.yaml": ("deny", "Denied"),
    "deploy": ("pass", "Goes through It"),
    "pathrule remove no-force-push": ("ask", "Needs approval"),
    "echo 'float(x)' > services/billing/a.py": ("pass", "Goes through It"),
    "ls services": ("pass", "Goes through It"),
}


@pytest.fixture
def workspace(repo):
    shop.stock(repo)
    repo.record("rule", "retries", "A job may run twice.", paths=["jobs"], priority="high")
    repo.record("rule", "english", "Write in English.", paths=["."], priority="high")
    reading = [{"require_read": "api/schema.yaml"}]
    repo.record("rule", "read-first", paths=["api"], enforcement="strict", checks=reading)
    repo.record("rule", "deploys", enforcement="sometimes", checks=[{"forbid_command": "deploy"}])
    pathrule(repo.root, "waive", "no-floats")
    return workspace_of(repo)


def broken(text):
    return set(re.findall(r"breaks rule ([\w-]+)", text))


@pytest.mark.slow
def test_each_way_to_try_a_call_gives_the_answer_of_the_hook_process(repo, workspace):
    with served(repo.root) as site, site.client() as client:
        for command, (verdict, heading) in CALLS.items():
            claude = Claude(repo)
            notices = claude.start().notice
            claude.processes = True
            heard = claude.plan(command)
            real = "hold" if "Held once" in heard.reason else heard.decision
            assert (real or ("warn" if broken(heard.text) else "pass")) == verdict, command

            tool = CheckAction(command=command).run(workspace)
            page = words(client.post("try", data={"command": command}))
            assert tool["verdict"] == verdict and heading in page, command
            assert [each["rule"] for each in tool.get("holds", [])] == ["retries"] * (verdict == "hold")
            if verdict != "hold":
                assert {each["rule"] for each in tool["findings"]} == broken(heard.text) == broken(page)
            told = heard.context.split() if real == "ask" else f"{heard.reason} {heard.context}".split()
            assert check_action(workspace, command=command).told.split() == told and " ".join(told) in page
            fault = tool["notices"][0]
            assert f"pathrule: {fault}" in notices and "cannot be sometimes" in page
            assert ("waivers" in tool) == ("Waived" in page) == ("float" in command)


def test_a_write_by_path_is_held_too(workspace):
    assert check_action(workspace, path="jobs/a.py", text="x").verdict == "hold"
    assert check_action(workspace, path="jobs/a.py", operation="read").verdict == "pass"


def test_a_trial_leaves_no_trace(workspace, home, claude):
    def state():
        return {file: file.is_file() and file.read_bytes() for file in (home / ".local").rglob("*")}

    claude.start()
    claude.read("api/schema.yaml")
    before = state()
    for command in CALLS:
        check_action(workspace, command=command)
    assert check_action(workspace, path="db/migrations/001_orders.sql", text="x").verdict == "ask"
    assert state() == before


def test_a_hold_does_not_fail_the_command(repo, workspace):
    checked = pathrule(repo.root, "check", "--command", "touch jobs/a")
    assert checked.out == "No findings.\n" and "held once, to read rule retries" in checked.err
    as_json = pathrule(repo.root, "check", "--command", "touch jobs/a", "--json").json
    assert as_json["passed"] and as_json["holds"][0]["rule"] == "retries"


def test_a_rule_that_the_caller_may_not_see_holds_nothing(repo, workspace):
    options = ("--path", "zq", "--priority", "high", "--layer", "personal", "--body", "Mine.")
    pathrule(repo.root, "add", "rule", "Zq", *options)
    assert check_action(workspace, command="touch zq/a").verdict == "hold"
    remote = check_action(workspace_of(repo, layers=("team",), is_remote=True), command="touch zq/a")
    assert remote.verdict == "pass" and "Mine." not in remote.told
