"""Every tool that reads, writes or runs is guarded, by the names that its client gives its arguments."""

import json

import pytest

from pathrule.clients import translation
from pathrule.clients.registry import client_module
from tests.support.repo import PROTECT

PUSH = "git push --force"
LOG = "console.log(1)"
NOTEBOOK = json.dumps({"cells": [{"id": "a", "source": ["console.log(0)\n"]}]})


@pytest.fixture(autouse=True)
def rules(repo):
    repo.write({".env": "K=1\n", "api/.env": "K=1\n", "gen/a": "", "src/a.js": "console.log(0)\n"})
    repo.write({"src/n.ipynb": NOTEBOOK})
    repo.record("rule", "gen", "ZQGEN", paths=["gen"], **PROTECT)
    repo.record("rule", "env", paths=["**/.env"], enforcement="strict", checks=[{"protect": ["read"]}])
    repo.record(
        "rule", "push", enforcement="strict", checks=[{"forbid_command": PUSH}, {"forbid_tool": "WebFetch"}]
    )
    repo.record("rule", "log", paths=["src"], enforcement="strict", checks=[{"forbid_text": "console.log"}])


def call(client, tool, arguments, **fields):
    return client.payload("read", tool_name=tool, tool_input=arguments, **fields)


@pytest.mark.parametrize(
    ("name", "tool", "arguments", "rule"),
    [
        ("claude", "PowerShell", {"command": PUSH}, "push"),
        ("claude", "Grep", {"pattern": "K", "glob": "api/{.env,*.ts}"}, "env"),
        ("claude", "Artifact", {"file_paths": ["src/a.js", ".env"]}, "env"),
        ("copilot", "Grep", {"pattern": "K", "paths": ".env"}, "env"),
        ("copilot", "Grep", {"pattern": "K", "paths": ["src", "api"], "glob": ".env"}, "env"),
        ("copilot", "write_bash", {"shellId": "1", "input": PUSH}, "push"),
        ("gemini", "grep_search", {"pattern": "K", "include_pattern": ".env"}, "env"),
        ("gemini", "read_many_files", {"include": ["**/.env"]}, "env"),
        ("gemini", "read_many_files", {"include": ["api/.env*"]}, "env"),
        ("vscode", "send_to_terminal", {"id": "1", "command": PUSH}, "push"),
        ("vscode", "create_and_run_task", {"task": {"command": "git", "args": ["push", "--force"]}}, "push"),
        ("vscode", "create_and_run_task", {"workspaceFolder": "gen", "task": {"command": "rm a"}}, "gen"),
        ("vscode", "insert_edit_into_file", {"filePath": "src/a.js", "code": LOG}, "log"),
        ("vscode", "edit_notebook_file", {"filePath": "src/n.ipynb", "newCode": ["x", LOG]}, "log"),
        ("vscode", "grep_search", {"query": "K", "includePattern": "api/.env"}, "env"),
        ("vscode", "view_image", {"filePath": ".env"}, "env"),
        ("devin", "write_to_process", {"text_input": f"{PUSH}\n"}, "push"),
        ("cursor", "Fetch", {"url": "https://example.com"}, "push"),
        ("cursor", "FetchMcpResource", {"download_path": "gen/b"}, "gen"),
        ("cursor", "ApplyPatch", "*** Begin Patch\n*** Delete File: gen/a\n*** End Patch\n", "gen"),
    ],
)
def test_a_call_that_breaks_a_rule_is_denied(play_as, name, tool, arguments, rule):
    client = play_as(name)
    assert f"breaks rule {rule}" in client.send(call(client, tool, arguments)).reason


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("copilot", "Glob", {"pattern": ".env", "paths": "."}),
        ("gemini", "grep_search", {"pattern": "K", "include_pattern": "**/*.{js,ts}"}),
        ("vscode", "insert_edit_into_file", {"filePath": "src/a.js", "code": "console.log(0)\nx = 1"}),
        ("vscode", "edit_notebook_file", {"filePath": "src/n.ipynb", "newCode": ["console.log(0)", "x"]}),
        ("vscode", "send_to_terminal", {"id": "1", "command": ""}),
        ("vscode", "create_and_run_task", {"task": {"command": "echo", "args": [f"a; {PUSH}"]}}),
        ("cursor", "FetchMcpResource", {"uri": "docs://a"}),
    ],
)
def test_a_harmless_call_goes_through(play_as, name, tool, arguments):
    client = play_as(name)
    assert not client.send(call(client, tool, arguments)).decision


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("copilot", "Glob", {"pattern": "*", "paths": ["src", "gen"]}),
        ("vscode", "grep_search", {"query": "K", "includePattern": "gen/**"}),
        ("vscode", "file_search", {"query": "gen/*.ts"}),
        ("cursor", "List", {"file_path": "gen"}),
    ],
)
def test_a_search_brings_the_records_of_its_folder(play_as, name, tool, arguments):
    client = play_as(name)
    assert "ZQGEN" in client.send(call(client, tool, arguments)).context


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("claude", "PowerShell", {"command": "echo done"}),
        ("vscode", "run_task", {"id": "shell: build"}),
        ("vscode", "run_notebook_cell", {"filePath": "src/n.ipynb", "cellId": "a"}),
        ("cursor", "WriteShellStdin", {"shell_id": 1, "chars_length": 9}),
    ],
)
def test_what_cannot_be_read_before_the_call_is_checked_after_it(repo, play_as, name, tool, arguments):
    repo.commit()
    client = play_as(name)
    before = call(client, tool, arguments)
    assert not client.send(before).decision
    repo.write({"gen/a": "changed\n"})
    after = {**before, **client.payloads["after"]}
    assert client.handlers(after)
    assert "breaks rule gen" in client.send(after).context


@pytest.mark.parametrize(
    "name", ["claude", "codex", "gemini", "copilot", "vscode", "cursor", "devin", "opencode"]
)
@pytest.mark.parametrize("on_windows", [False, True])
def test_on_windows_a_shell_tool_runs_powershell_unless_it_is_claude_codes(
    play_as, monkeypatch, name, on_windows
):
    monkeypatch.setattr(translation, "ON_WINDOWS", on_windows)
    client = play_as(name)
    event = client_module(client.hooks_of, "translator").read_event(client.payload("shell"), [])
    assert event.call.shell == ("powershell" if on_windows and name != "claude" else "bash")
    assert "Bash" in event.call.aliases


def test_cursors_relative_folder_counts_once(play_as):
    client = play_as("cursor")
    assert client.send(call(client, "Shell", {"command": "rm a", "cwd": "gen"}, cwd="gen")).decision == "deny"


@pytest.mark.parametrize(
    ("commands", "decision"),
    [
        (["cd gen"], "deny"),
        (["cd src && ls", "ls", "cd ../gen"], "deny"),
        (["cd gen", "cd .."], ""),
        (["(cd gen; ls)"], ""),
        (["cd gen", 'cd "$(mktemp -d)"'], ""),
    ],
)
def test_vs_codes_terminal_keeps_its_folder(play_as, commands, decision):
    client = play_as("vscode")
    for number, command in enumerate(commands):
        payload = client.payload("shell", "", command, tool_use_id=f"call-{number}")
        # Through Claude Code's two settings files, each event comes twice.
        for event in ("PreToolUse", "PreToolUse", "PostToolUse", "PostToolUse"):
            client.send({**payload, "hook_event_name": event})
    assert client.send(client.payload("shell", "", "rm a")).decision == decision
    assert not client.send(
        call(client, "run_in_terminal", {"command": "rm a", "isBackground": True})
    ).decision


def test_vs_codes_subagent_and_its_parent_are_both_told(play_as):
    client = play_as("vscode")
    assert "ZQGEN" in client.play("read", "gen/a").context
    client.send(client.payload("start", hook_event_name="SubagentStart", agent_id="a"))
    assert "ZQGEN" in client.play("read", "gen/a").context
    assert "ZQGEN" not in client.play("read", "gen/a").context
    client.send(call(client, "runSubagent", {}, hook_event_name="PostToolUse"))
    assert "ZQGEN" in client.play("read", "gen/a").context
