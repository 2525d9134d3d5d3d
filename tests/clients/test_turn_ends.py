"""The stop gate in each client's own payloads and answers."""

import json
import os

import pytest

from pathrule.clients.events import GO_ON
from pathrule.hook.process import reply_to
from tests.clients.players import CONTRACTS
from tests.support.cli import pathrule

NAMES = [name for name in CONTRACTS if name != "cascade"]
GUESTS = ["copilot", "vscode", "cursor", "devin"]
OWED = "breaks rule tests"
BLOCK = {"decision": "block", "reason": "REASON"}
BOTH = {**BLOCK, "hookSpecificOutput": {"hookEventName": "Stop", **BLOCK}}
RETURNS = {
    **dict.fromkeys(("claude", "codex", "devin"), BLOCK),
    **dict.fromkeys(("copilot", "vscode"), BOTH),
    "gemini": {"decision": "deny", "reason": "REASON"},
    "opencode": {"denial": "REASON"},
    "cursor": {"followup_message": "REASON"},
}


def gemini(text):
    return {"tool_response": {"llmContent": f"<untrusted_context>\n{text}\n</untrusted_context>"}}


def copilot(text):
    return {"tool_result": {"result_type": "success", "text_result_for_llm": text}}


@pytest.fixture
def edited(repo, play_as):
    """Starts a session that has changed a file, and so owes a run."""
    checks = [{"require_run": "pytest"}]
    repo.record("rule", "tests", "See vendor/a.", paths=["src"], enforcement="strict", checks=checks)
    repo.record("memory", "vendor", "ZQVENDOR", paths=["vendor"])

    def begin(name, hooks_of=""):
        client = play_as(name)
        client.hooks_of = hooks_of or client.hooks_of
        edit(client)
        return client

    return begin


def edit(client, file="src/a.py", **changes):
    client.send(client.payload("write", file, **changes))
    client.repo.write({file: "x"})


def run(client, result):
    payload = client.payload("shell", "", "pytest")
    client.send(payload)
    client.send({**payload, **client.payloads["after"], **result})


def stop(client, returns=0, **changes):
    count = {"loop_count": returns} if client.contract.name == "cursor" else {"stop_hook_active": returns > 0}
    reply = reply_to(json.dumps(client.payload("stop", **count, **changes)).encode(), client.hooks_of, [])
    assert (reply.exit_code, reply.stderr) == (0, "") and "a hook failed" not in reply.stdout
    return reply.stdout


@pytest.mark.parametrize(
    ("name", "hooks_of"), [*((name, "") for name in NAMES), *((name, "claude") for name in GUESTS)]
)
def test_the_agent_is_sent_back_once_in_its_clients_words(edited, name, hooks_of):
    client = edited(name, hooks_of)
    assert name == "opencode" or client.handlers(client.payload("stop"))
    answer = json.loads(stop(client))
    reason = next(value for value in answer.values() if OWED in value)
    assert json.loads(json.dumps(answer).replace(json.dumps(reason), '"REASON"')) == RETURNS[name]
    assert client.prompt(reason).context == ""
    assert GO_ON not in stop(client, 1)
    assert "ZQVENDOR" in client.prompt("See vendor/a.").context


@pytest.mark.parametrize("name", NAMES)
def test_a_stop_that_two_registrations_hear_counts_once(edited, name):
    client, sent_back = edited(name), []
    for returns in range(4):
        first, second = stop(client, returns), stop(client, returns)
        assert second in ("", "{}")
        sent_back.append(OWED in first)
        edit(client, f"src/{returns}.py")
    assert sent_back == [True, True, True, False]


@pytest.mark.parametrize(
    ("name", "result", "counts"),
    [
        ("claude", {"tool_response": {"stdout": "1 failed"}}, True),
        ("claude", {"hook_event_name": "PostToolUseFailure", "is_interrupt": True}, False),
        ("codex", {"tool_response": "2 passed"}, True),
        ("codex", {"tool_response": "1 failed"}, False),
        ("gemini", gemini("Output: 1 failed\nProcess Group PGID: 7"), True),
        ("gemini", gemini("Output: Exit Code: 1\nfine\nProcess Group PGID: 7"), True),
        ("gemini", gemini("Output: hi\nExit Code: 3\nProcess Group PGID: 7"), False),
        ("gemini", gemini("Output: (empty)\nSignal: 9\nProcess Group PGID: 7"), False),
        ("gemini", gemini("Command moved to background (PID: 7). Output hidden."), False),
        ("gemini", gemini("Command was cancelled by user before it could complete."), False),
        ("copilot", copilot("1 failed\n<shellId: 0 completed with exit code 0>"), True),
        ("copilot", copilot("\n<shellId: 0 completed with exit code 3>"), False),
        ("copilot", copilot("<command started in background with shellId: 2>"), False),
        ("vscode", {"tool_response": "2 passed"}, True),
        ("vscode", {"tool_response": "1 failed"}, False),
        ("vscode", {"tool_input": {"command": "pytest", "isBackground": True}}, False),
        ("opencode", {"tool_response": "1 failed", "exit_code": 0}, True),
        ("opencode", {"exit_code": 1}, False),
        ("opencode", {"exit_code": None, "is_interrupt": True}, False),
        ("cursor", {"tool_output": '{"exitCode": 0, "output": "1 failed"}'}, True),
        ("cursor", {"tool_output": '{"exitCode": 1}'}, False),
        ("cursor", {"hook_event_name": "postToolUseFailure"}, False),
        ("devin", {"tool_response": {"success": True, "output": "2 passed"}}, True),
        ("devin", {"tool_response": {"success": True, "output": "1 failed"}}, False),
        ("devin", {"tool_response": {"success": False, "output": ""}}, False),
    ],
)
def test_a_run_counts_if_it_ended_well(edited, name, result, counts):
    client = edited(name)
    run(client, result)
    assert (OWED not in stop(client)) == counts


@pytest.mark.parametrize(("status", "cut", "counts"), [(0, None, True), (2, None, False), (2, -9, True)])
def test_codex_has_the_status_in_its_transcript(edited, tmp_path, status, cut, counts):
    items = [{"id": "call_1", "exit_code": status}, {"id": "call_10", "exit_code": 1}]
    lines = [json.dumps({"payload": {"item": item}}, separators=(",", ":"))[:cut] for item in items]
    (tmp_path / "rollout.jsonl").write_text("\n".join(lines), "utf-8")
    client = edited("codex")
    run(client, {"transcript_path": str(tmp_path / "rollout.jsonl")})
    assert (OWED not in stop(client)) == counts


@pytest.mark.parametrize("passes", [True, False])
@pytest.mark.parametrize("news", ["read", "notification"])
def test_a_long_run_in_copilot_counts_once_it_has_passed(edited, news, passes):
    client = edited("copilot")
    run(client, copilot("..\n<command with shellId: 2 is still running after 30 seconds. Wait.>"))
    if news == "read":
        result = copilot(f"\n<shellId: 2 completed with exit code {int(not passes)}>")
        client.send(client.payload("after", tool_name="read_bash", tool_input={"shellId": "2"}, **result))
    else:
        outcome = "has completed successfully" if passes else "has exited with exit code 1"
        client.prompt(f'<system_notification>\nShell command "x" (shellId: 2) {outcome}.\n')
    assert (OWED not in stop(client)) == passes


def test_a_subagent_of_copilot_works_for_its_parent_and_is_not_sent_back(edited):
    client = edited("copilot")
    run(client, {})
    subagent = {"session_id": "a1", "agent_id": "a1", "parent_agent_id": client.values["SESSION"]}
    edit(client, "src/b.py", **subagent)
    assert stop(client, **subagent) == ""
    assert "src/b.py" in stop(client)


@pytest.mark.parametrize("status", ["aborted", "error"])
def test_a_turn_that_was_cut_short_is_not_sent_back(edited, status):
    assert stop(edited("cursor"), status=status) == "{}"


@pytest.mark.parametrize("name", [name for name in NAMES if name != "opencode"])
def test_a_missing_pathrule_never_blocks_a_stop(repo, play_as, name):
    client = play_as(name)
    repo.env["PATH"] = os.defpath
    (handler,) = client.handlers(client.payload("stop"))
    done = repo.call("sh", "-c", handler["command"], stdin=json.dumps(client.payload("stop")))
    assert done.stdout == "" and done.returncode != 2


@pytest.mark.parametrize(
    ("name", "owner", "file", "flags"),
    [
        ("claude", "claude", ".claude/settings.json", ["--user"]),
        ("codex", "codex", ".codex/hooks.json", []),
        ("gemini", "gemini", ".gemini/settings.json", []),
        ("copilot", "copilot", ".github/hooks/pathrule.json", []),
        ("copilot", "claude", ".claude/settings.json", ["--user"]),
        ("opencode", "opencode", ".opencode/plugins/pathrule.js", []),
    ],
)
def test_hooks_from_before_the_stop_gate_are_announced(repo, home, play_as, name, owner, file, flags):
    init = ["init", "--client", owner, *flags]
    pathrule(repo.root, *init)
    path = (home if flags else repo.root) / file
    event = play_as(name).payloads["stop"]["hook_event_name"]
    path.write_text(path.read_text("utf-8").replace(f'"{event}"', '"Other"'), "utf-8")

    def start():
        return reply_to(json.dumps(play_as(name).payload("start")).encode(), owner, []).stdout

    assert "end of a turn" not in start()
    repo.record("rule", "tests", paths=["src"], checks=[{"require_run": "pytest"}])
    assert f"nothing is checked then for rule tests: run `pathrule {' '.join(init)}`" in start()
    pathrule(repo.root, *init)
    assert "end of a turn" not in start()


def test_the_doctor_names_the_rule_that_needs_the_missing_hook(repo):
    pathrule(repo.root, "init", "--client", "cursor")
    handler = {"command": "pathrule hook cursor"}
    repo.write({".cursor/hooks.json": json.dumps({"version": 1, "hooks": {"preToolUse": [handler]}})})
    repo.record("rule", "tests", checks=[{"require_run": "pytest"}])
    told = repo.call("pathrule", "doctor").stdout
    assert "nothing is checked then for rule tests.\n  Run `pathrule init --client cursor`" in told
