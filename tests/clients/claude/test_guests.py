import json

import pytest

from pathrule.hook.process import reply_to
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

GUESTS = ["copilot", "vscode", "cursor", "devin"]


@pytest.fixture
def guest(repo, play_as):
    repo.record("rule", "gen", "ZQGEN", paths=["gen"], **PROTECT)

    def begin(name):
        client = play_as(name)
        client.hooks_of = "claude"
        return client

    return begin


@pytest.mark.parametrize("name", GUESTS)
def test_without_hooks_of_its_own_a_guest_is_answered_in_its_dialect(guest, name):
    client = guest(name)
    payload = client.payload("write", "gen/a")
    reply = reply_to(json.dumps(payload).encode(), "claude", [])
    assert (client.hear(payload, reply).decision, reply.exit_code) == ("deny", 0)


@pytest.mark.parametrize("flags", [(), ("--user",)])
@pytest.mark.parametrize("name", GUESTS)
def test_with_them_it_is_left_to_them(repo, guest, name, flags):
    client = guest(name)
    pathrule(repo.root, "init", "--client", name, *flags)
    assert client.play("write", "gen/a").text == ""


@pytest.mark.parametrize("spoil", ["// mine\n{", '{"disableAllHooks": true,'])
def test_hooks_that_the_guest_does_not_load_do_not_count(repo, guest, spoil):
    pathrule(repo.root, "init", "--client", "copilot")
    file = ".github/hooks/pathrule.json"
    repo.write({file: repo.read(file).replace("{", spoil, 1)})
    assert guest("copilot").play("write", "gen/a").decision == "deny"


def test_a_guest_that_runs_two_handlers_hears_everything_once(repo, guest):
    repo.record("rule", "english", "ZQROOT")
    repo.record("rule", "tidy", paths=["."], checks=[{"forbid_command": "touch junk"}])
    client = guest("copilot")
    payloads = [client.payload("start"), client.payload("shell", "", "touch junk")]
    told = "".join(client.send(payload).context for payload in payloads for _ in range(2))
    assert (told.count("ZQROOT"), told.count("breaks rule tidy")) == (1, 1)
    assert [client.play("write", "gen/a").decision for _ in range(2)] == ["deny", "deny"]


@pytest.mark.parametrize(("variable", "client"), [("COPILOT_CLI", "copilot"), ("DEVIN_PROJECT_DIR", "devin")])
def test_claude_code_started_by_another_client_is_still_itself(repo, guest, monkeypatch, variable, client):
    pathrule(repo.root, "init", "--client", client)
    monkeypatch.setenv(variable, str(repo.root))
    assert guest("claude").play("write", "gen/a").decision == "deny"
