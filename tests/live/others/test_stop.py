"""The stop gate in each client, in one session."""

import pytest

from tests.live.others.drivers import Codex, Copilot, Gemini, OpenCodeServer
from tests.live.others.model import Call

STOP = None
OWED = "breaks rule tests"


@pytest.fixture
def under_the_rule(set_up, repo):
    """The check prints nothing, so only its exit status tells how it went."""
    repo.write({"check.sh": "exit $1\n"})
    checks = [{"require_run": "sh check.sh"}]
    repo.record("rule", "tests", "See vendor/a.", paths=["src"], enforcement="strict", checks=checks)
    return set_up


@pytest.mark.parametrize("kind", [Codex, Gemini, OpenCodeServer], ids=lambda kind: kind.name)
def test_the_agent_is_sent_back_until_a_run_has_passed(under_the_rule, kind):
    client = under_the_rule(kind, kind.name)
    model = client.session(
        *(client.write("src/a.py"), STOP),
        *(client.write("src/b.py"), client.shell("sh check.sh 1"), STOP),
        *(client.write("src/c.py"), client.shell("sh check.sh 0"), STOP),
    )
    assert model.counts(OWED) == [0, 0, 1, 1, 1, 2, 2, 2]
    assert model.first_seen("ZQVENDOR") is None


def test_copilot_is_sent_back_for_its_subagents_work_too(under_the_rule):
    # As a guest it runs both the shared and the local settings' handler.
    client = under_the_rule(Copilot, "claude")
    delegation = Call("task", {"prompt": "look", "description": "help", "agent_type": "task", "name": "aid"})
    model = client.session(
        *(delegation, client.shell("mkdir src; echo > src/a.py"), STOP, STOP),
        *(client.write("src/b.py"), client.shell("sh check.sh 1"), STOP),
        *(client.write("src/c.py"), client.shell("sh check.sh 0"), STOP),
    )
    assert model.counts(OWED) == [0, 0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert model.first_seen("ZQVENDOR") is None
