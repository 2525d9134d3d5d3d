"""The registered command lines, run by real shells."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from pathrule.base.places import IDLE_CALL_MARK, mark_path
from pathrule.clients.events import Reply
from pathrule.clients.hook_command import FAILED, NOT_ON_PATH, is_our_handler
from tests.clients.players import CONTRACTS
from tests.support.repo import PROTECT

POWERSHELL = shutil.which("pwsh")
WITH_COMMANDS = [name for name in CONTRACTS if name not in ("opencode", "vscode")]
WITH_NOTICES = ("claude", "codex", "gemini", "copilot")
BLOCKED_BY_A_FAILURE = ("gemini", "copilot")
PWSH = [pytest.mark.skipif(not POWERSHELL, reason="PowerShell is not installed"), pytest.mark.slow]
SHELLS = [
    *((name, shell) for name in WITH_COMMANDS for shell in ("sh", "here-document")),
    *(pytest.param(name, "pwsh", marks=PWSH) for name in WITH_COMMANDS),
]
ANNOUNCING = [*((name, "sh") for name in WITH_NOTICES), pytest.param("claude", "pwsh", marks=PWSH)]


def run_handler(client, shell, payload):
    [handler] = client.handlers(payload)
    assert is_our_handler(handler)
    text = json.dumps(payload)
    if shell == "sh":
        command = ["/bin/sh", "-c", handler["command"]]
    elif shell == "here-document":
        command, text = ["/bin/bash", "-c", f"{handler['command']} <<'END'\n{text}\nEND"], ""
    else:
        line = handler.get("powershell") or handler.get("commandWindows") or handler["command"]
        command = [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", line]
    done = client.repo.call(*command, stdin=text)
    return Reply(done.stdout, done.stderr, done.returncode)


def notice(client, shell, kind):
    reply = run_handler(client, shell, client.payload(kind, "a"))
    assert (reply.exit_code, reply.stderr) == (0, "")
    return json.loads(reply.stdout or "{}").get("systemMessage", "")


def stand_in(repo, folder, *programs):
    """Put programs first on PATH that read their input and are then killed."""
    for program in programs:
        (folder / program).write_text("#!/bin/sh\ncat >/dev/null; kill -9 $$\n", "utf-8")
        (folder / program).chmod(0o755)
    repo.env["PATH"] = os.pathsep.join([str(folder), repo.env["PATH"]])


def starts_the_hook(client, shell, payload, folder):
    path = client.repo.env["PATH"]
    stand_in(client.repo, folder, "pathrule-hook", "pathrule")
    reply = run_handler(client, shell, payload)
    client.repo.env["PATH"] = path
    assert (reply.exit_code, reply.stderr) == (0, "")
    return FAILED in reply.stdout


@pytest.mark.parametrize(("name", "shell"), SHELLS)
def test_a_denial_passes_through_the_shell(repo, play_as, name, shell):
    repo.record("rule", "gen", paths=["gén"], **PROTECT)
    client = play_as(name)
    payload = client.payload("write", "gén/a")
    reply = run_handler(client, shell, payload)
    assert "breaks rule gen" in client.hear(payload, reply).reason
    assert reply.exit_code == (2 if name == "cascade" else 0)


@pytest.mark.parametrize(("name", "shell"), SHELLS)
def test_without_pathrule_a_call_goes_through(repo, play_as, name, shell):
    repo.env["PATH"] = os.defpath
    client = play_as(name)
    reply = run_handler(client, shell, client.payload("write", "a"))
    assert reply.exit_code != 2 and not reply.stdout
    if name in BLOCKED_BY_A_FAILURE:
        assert (reply.exit_code, reply.stderr) == (0, "")


@pytest.mark.parametrize(("name", "shell"), ANNOUNCING)
def test_whoever_never_had_pathrule_is_told_only_at_the_start(repo, play_as, name, shell):
    repo.env["PATH"] = os.defpath
    client = play_as(name)
    assert [notice(client, shell, kind) for kind in ("start", "prompt", "write")] == [NOT_ON_PATH, "", ""]


@pytest.mark.parametrize(("name", "shell"), ANNOUNCING)
def test_whoever_loses_pathrule_is_told_once_at_the_next_prompt(repo, play_as, name, shell):
    client = play_as(name)
    notice(client, shell, "start")
    repo.env["PATH"] = os.defpath
    assert [notice(client, shell, kind) for kind in ("write", "prompt", "prompt")] == ["", NOT_ON_PATH, ""]


def test_whoever_lost_pathrule_between_sessions_is_not_told_twice(repo, play_as):
    client = play_as("claude")
    notice(client, "sh", "start")
    repo.env["PATH"] = os.defpath
    assert [notice(client, "sh", kind) for kind in ("start", "prompt")] == [NOT_ON_PATH, ""]


def test_a_launcher_that_is_killed_with_the_payload_is_announced(repo, play_as, tmp_path):
    stand_in(repo, tmp_path, "pathrule-hook")
    assert "the hook was killed" in notice(play_as("claude"), "sh", "write")


@pytest.mark.parametrize(("name", "shell"), ANNOUNCING)
def test_the_user_is_told_if_no_launcher_survives(repo, play_as, tmp_path, name, shell):
    stand_in(repo, tmp_path, "pathrule-hook", "pathrule")
    assert notice(play_as(name), shell, "write") == FAILED


@pytest.mark.parametrize(
    "launcher", [["pathrule-hook"], ["pathrule", "hook"], [sys.executable, "-m", "pathrule", "hook"]]
)
def test_a_projects_modules_do_not_pose_as_those_that_the_hook_needs(repo, play_as, launcher):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    names = ("__future__", "bisect", "json", "select", "sqlite3", "tomllib", "typing", "yaml", "_sqlite3")
    repo.write({f"{name}.py": "raise SystemExit(3)\n" for name in names})
    repo.env["PYTHONPATH"] = str(repo.root)
    done = repo.call(*launcher, "claude", stdin=json.dumps(play_as("claude").payload("write", "gen/a")))
    assert "breaks rule gen" in done.stdout


def test_the_registered_line_outlives_modules_that_load_before_ours(repo, play_as):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.write({f"{name}.py": "print('mine')\n" for name in ("sitecustomize", "re", "pathrule")})
    repo.env["PYTHONPATH"] = str(repo.root)
    client = play_as("claude")
    payload = client.payload("write", "gen/a")
    assert client.hear(payload, run_handler(client, "sh", payload)).decision == "deny"


@pytest.mark.parametrize("name", WITH_COMMANDS)
def test_every_event_that_the_contract_plays_is_registered(play_as, name):
    client = play_as(name)
    kinds = client.payloads.keys() - {"source", "common", "after"}
    assert all(client.handlers(client.payload(kind)) for kind in kinds)


@pytest.mark.parametrize("shell", ["sh", "here-document"])
def test_the_end_of_a_batch_starts_the_hook_only_while_a_rule_is_on_its_way(repo, play_as, tmp_path, shell):
    repo.record("rule", "style", paths=["held"], priority="high")
    repo.record("memory", "fact", paths=["free"])
    client = play_as("claude")
    batch_end = {**client.payload("start", "a"), "hook_event_name": "PostToolBatch"}

    assert starts_the_hook(client, shell, batch_end, tmp_path), "there is no working mark yet"
    notice(client, shell, "start")
    assert "fact" in run_handler(client, shell, client.payload("read", "free/a")).stdout
    assert not starts_the_hook(client, shell, batch_end, tmp_path)
    assert "style" in run_handler(client, shell, client.payload("read", "held/a")).stdout
    assert starts_the_hook(client, shell, batch_end, tmp_path)
    run_handler(client, shell, batch_end)
    assert not starts_the_hook(client, shell, batch_end, tmp_path)
    assert "deny" not in run_handler(client, shell, client.payload("write", "held/a")).stdout


@pytest.mark.parametrize("shell", ["sh", "here-document"])
def test_the_end_of_a_turn_starts_the_hook_only_once_a_session_is_followed(repo, play_as, tmp_path, shell):
    client = play_as("claude")
    stop = {**client.payload("start", "a"), "hook_event_name": "Stop"}
    notice(client, shell, "start")
    assert not starts_the_hook(client, shell, stop, tmp_path)
    repo.record("rule", "tests", enforcement="strict", checks=[{"require_run": "pytest"}])
    notice(client, shell, "write")
    assert starts_the_hook(client, shell, stop, tmp_path)


@pytest.mark.parametrize("shell", ["sh", "here-document"])
def test_the_end_of_a_command_starts_the_hook_only_if_it_has_work(repo, play_as, tmp_path, shell):
    def end_of(command, call="c", output=""):
        before = client.payload("shell", "", command, tool_use_id=call)
        client.send(before)
        return {**before, "hook_event_name": "PostToolUse", "tool_response": {"stdout": output}}

    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("memory", "fact", paths=["doc"])
    client = play_as("claude")
    client.play("start")
    assert starts_the_hook(client, shell, client.payload("shell", hook_event_name="PostToolUse"), tmp_path)
    assert not starts_the_hook(client, shell, end_of("git log --oneline"), tmp_path)
    diff = end_of("git show", output="100% \\n 'it'\ndiff --git a/doc/a b/doc/a\n")
    assert "fact" in run_handler(client, shell, diff).stdout

    script = end_of("./script")
    assert starts_the_hook(client, shell, script, tmp_path), "the id of an idle call was used again"
    beside = end_of("pwd", "other")
    repo.write({"gen/a": "x"})
    assert "breaks rule gen" in run_handler(client, shell, script).stdout
    assert not starts_the_hook(client, shell, beside, tmp_path)

    repo.record("rule", "tests", checks=[{"require_run": "grep"}])
    assert starts_the_hook(client, shell, end_of("grep x a"), tmp_path)


@pytest.mark.parametrize("shell", ["sh", "here-document"])
@pytest.mark.parametrize(
    ("session", "call"), [("other", "1"), ("one", "2"), ("one two", "1"), ("one", "1 2")]
)
def test_an_idle_command_does_not_hide_the_end_of_another(repo, play_as, shell, session, call):
    """Some model servers number the calls, so two sessions have the same ids, and an output may equal one."""
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    client = play_as("claude")
    script = client.payload("shell", "", "./script", session_id="one", tool_use_id="1")
    client.send(script)
    client.send(client.payload("shell", "", "pwd", session_id=session, tool_use_id=call))
    repo.write({"gen/a": "x"})
    del script["tool_use_id"]  # Claude Code sends it after the response.
    end = {**script, "hook_event_name": "PostToolUse", "tool_response": {"stdout": call}, "tool_use_id": "1"}
    assert "breaks rule gen" in run_handler(client, shell, end).stdout


def test_an_idle_mark_that_cannot_be_renewed_is_not_trusted(repo, play_as, tmp_path):
    client = play_as("claude")
    before = client.payload("shell", "", "pwd")
    end = {**before, "hook_event_name": "PostToolUse"}
    client.send(before)
    assert not starts_the_hook(client, "sh", end, tmp_path)
    mark = Path(mark_path(IDLE_CALL_MARK))
    mark.chmod(0o400)
    if os.access(mark, os.W_OK):
        pytest.skip("this user can write any file")
    assert starts_the_hook(client, "sh", end, tmp_path)
