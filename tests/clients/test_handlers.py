"""The registered command lines, run by real shells."""

import json
import os
import shutil

import pytest

from pathrule.clients.events import Reply
from pathrule.clients.hook_command import NOT_ON_PATH, is_our_handler
from tests.clients.players import CONTRACTS
from tests.support.repo import PROTECT

POWERSHELL = shutil.which("pwsh")
WITH_COMMANDS = [name for name in CONTRACTS if name not in ("opencode", "vscode")]
BLOCKED_BY_A_FAILURE = ("gemini", "copilot")
SHELLS = [
    *((name, "sh") for name in WITH_COMMANDS),
    *(
        pytest.param(
            name, "pwsh", marks=pytest.mark.skipif(not POWERSHELL, reason="PowerShell is not installed")
        )
        for name in WITH_COMMANDS
        if name != "claude"  # On Windows it runs hooks in Git Bash.
    ),
]


def run_handler(client, shell, payload):
    [handler] = client.handlers(payload)
    assert is_our_handler(handler)
    if shell == "sh":
        command = ["/bin/sh", "-c", handler["command"]]
    else:
        line = handler.get("powershell") or handler.get("commandWindows") or handler["command"]
        command = [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", line]
    done = client.repo.call(*command, stdin=json.dumps(payload))
    return Reply(done.stdout, done.stderr, done.returncode)


@pytest.mark.parametrize(("name", "shell"), SHELLS)
def test_a_denial_passes_through_the_shell(repo, play_as, name, shell):
    repo.record("rule", "gen", paths=["gén"], **PROTECT)
    client = play_as(name)
    payload = client.payload("write", "gén/a")
    reply = run_handler(client, shell, payload)
    assert "breaks rule gen" in client.hear(payload, reply).reason
    assert reply.exit_code == (2 if name in ("cursor", "cascade") else 0)


@pytest.mark.parametrize(("name", "shell"), SHELLS)
def test_without_pathrule_a_call_goes_through(repo, play_as, name, shell):
    repo.env["PATH"] = os.defpath
    client = play_as(name)
    reply = run_handler(client, shell, client.payload("write", "a"))
    assert reply.exit_code != 2 and not reply.stdout
    if name in BLOCKED_BY_A_FAILURE:
        assert (reply.exit_code, reply.stderr) == (0, "")


@pytest.mark.parametrize("name", ["codex", "gemini", "copilot"])
def test_without_pathrule_the_session_starts_with_a_notice(repo, play_as, name):
    repo.env["PATH"] = os.defpath
    client = play_as(name)
    assert json.loads(run_handler(client, "sh", client.payload("start")).stdout) == {
        "systemMessage": NOT_ON_PATH
    }


@pytest.mark.parametrize("name", WITH_COMMANDS)
def test_every_event_that_the_contract_plays_is_registered(play_as, name):
    client = play_as(name)
    kinds = client.payloads.keys() - {"source", "common", "after"}
    assert all(client.handlers(client.payload(kind)) for kind in kinds)
