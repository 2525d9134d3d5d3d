"""What only some clients send."""

import pytest

from pathrule.clients.translation import native_path
from tests.support.repo import PROTECT

PATCH = (
    "*** Begin Patch\n*** Add File: src/a\n+x\n*** Update File: src/b\n*** Move to: gen/b\n*** End Patch\n"
)


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("codex", "apply_patch", {"command": PATCH}),
        ("copilot", "Edit", PATCH),
        ("copilot", "Edit", {"command": "create", "path": "gen/b", "file_text": ""}),
        ("vscode", "apply_patch", {"input": PATCH}),
        ("vscode", "insert_edit_into_file", {"filePath": "gen/a", "code": "x"}),
        ("opencode", "apply_patch", {"patchText": PATCH}),
        ("opencode", "bash", {"command": "rm a", "workdir": "gen"}),
        ("devin", "apply_patch", {"patch": PATCH}),
        ("gemini", "run_shell_command", {"command": "rm a", "dir_path": "gen"}),
        ("cursor", "Shell", {"command": "rm a", "working_directory": "gen"}),
        ("cursor", "Delete", {"file_path": "gen/a"}),
    ],
)
def test_every_way_of_writing_is_seen(repo, play_as, name, tool, arguments):
    repo.write({"gen/a": "", "src/b": ""})
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    assert play_as(name).play("write", tool_name=tool, tool_input=arguments).decision == "deny"


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("copilot", "Edit", {"command": "view", "path": "gen/a"}),
        ("copilot", "Grep", {"pattern": "x", "path": "gen"}),
        ("gemini", "list_directory", {"dir_path": "gen"}),
        ("gemini", "read_many_files", {"include": ["docs", "gen/*.ts", 7]}),
        ("opencode", "glob", {"pattern": "gen/**/*.ts"}),
        ("vscode", "list_dir", {"path": "gen"}),
    ],
)
def test_looking_brings_the_records_and_is_not_denied(repo, play_as, name, tool, arguments):
    repo.write({"gen/a": ""})
    repo.record("rule", "gen", "ZQGEN", paths=["gen"], **PROTECT)
    heard = play_as(name).play("read", tool_name=tool, tool_input=arguments)
    assert not heard.decision and "ZQGEN" in heard.context


@pytest.mark.parametrize(
    ("name", "tool", "glob", "decision"),
    [
        ("gemini", "web_fetch", "WebFetch", "deny"),
        ("gemini", "web_fetch", "web_*", "deny"),
        ("copilot", "my-db-run-query", "mcp__my-db__*", "deny"),
        ("opencode", "plan_exit", "mcp__*", ""),
    ],
)
def test_a_tool_is_forbidden_by_its_own_name_or_claude_codes(repo, play_as, name, tool, glob, decision):
    repo.record("rule", "tools", enforcement="strict", checks=[{"forbid_tool": glob}])
    assert play_as(name).play("read", tool_name=tool, tool_input={}).decision == decision


def test_a_path_in_another_tools_arguments_is_not_a_file(repo, play_as):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    arguments = {"path": "gen/a", "content": "x", "command": "rm -r gen"}
    assert play_as("gemini").play("mcp", tool_input=arguments).text == ""


def test_geminis_check_before_each_request_is_no_compaction(repo, play_as):
    repo.record("rule", "english", "ZQROOT")
    client = play_as("gemini")
    client.play("start")
    client.play("compact", trigger="auto")
    assert "ZQROOT" not in client.play("read", "a.py").context


def test_geminis_subagent_and_its_parent_are_both_told(repo, play_as):
    repo.record("memory", "cents", "ZQCENTS", paths=["billing"])
    client = play_as("gemini")
    delegation = client.payload("read", tool_name="invoke_agent", tool_input={})
    for event in ("BeforeTool", "AfterTool"):
        assert "ZQCENTS" in client.play("read", "billing/a.py").context
        client.send({**delegation, "hook_event_name": event})
    assert "ZQCENTS" in client.play("read", "billing/a.py").context


def test_copilots_subagent_is_told_once_from_its_start(repo, play_as):
    repo.record("rule", "english", "ZQROOT")
    client = play_as("copilot")
    client.play("start")
    start = {
        "sessionId": client.values["SESSION"],
        "cwd": str(repo.root),
        "agentName": "explore",
        "agent_id": "a",
    }
    assert "ZQROOT" in client.send(start).context
    assert not client.play("read", "a.py", session_id="a", agent_id="a").context


def test_cursor_finds_the_project_without_workspace_roots(repo, play_as, monkeypatch, tmp_path):
    repo.record("rule", "pnpm", enforcement="strict", checks=[{"forbid_command": "touch deployed"}])
    client = play_as("cursor")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CURSOR_PROJECT_DIR", str(repo.root))
    for roots in ([], [str(tmp_path), str(repo.root)]):
        assert client.play("shell", "", "touch deployed", workspace_roots=roots).decision == "deny"


@pytest.mark.parametrize(
    ("path", "on_windows"),
    [("/C:/repo", "C:/repo"), ("C:\\repo", "C:\\repo"), ("//host/c", "//host/c"), ("", "")],
)
def test_a_drive_in_an_editors_spelling_is_put_right_on_windows_only(path, on_windows):
    assert (native_path(path, windows=True), native_path(path, windows=False)) == (on_windows, path)


@pytest.mark.parametrize(
    ("glob", "decision"), [(".env*", "deny"), ("**/*.env", "deny"), ("*.ts", ""), ("*", ""), ("!.env", "")]
)
def test_a_search_that_picks_an_unreadable_file_by_name_reads_it(repo, claude, glob, decision):
    repo.record("rule", "secrets", paths=[".env"], enforcement="strict", checks=[{"protect": ["read"]}])
    repo.write({".env": "KEY=made-up\n", "a.ts": ""})
    assert claude.before("Grep", pattern="KEY", glob=glob).decision == decision
