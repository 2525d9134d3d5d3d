import json
import subprocess

import pytest
from mcp import types

from pathrule.server.app import App
from pathrule.server.locating import Locator
from tests.support import mcp
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo


@pytest.fixture
def other(repo, tmp_path):
    """A second repository. Each of the two has a record that is named after it."""
    other = Repo.make(tmp_path.resolve() / "othér repo")
    repo.record("memory", "first")
    other.record("memory", "other")
    return other


def serving(monkeypatch, cwd, mode, *, given=None, roots=None, **options):
    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in roots])

    monkeypatch.chdir(cwd)
    server = App(Locator(given and str(given), remote=False)).server
    return mcp.connect(server, mode, list_roots_callback=None if roots is None else list_roots, **options)


@pytest.mark.parametrize("mode", mcp.MODES)
def test_the_flag_comes_first_then_the_clients_roots_then_the_folder(
    repo, other, tmp_path, monkeypatch, mode
):
    for cwd, options, expected in (
        (repo.root / ".pathrule", {}, "first"),
        (repo.root, {"roots": []}, "first"),
        (repo.root, {"roots": [tmp_path]}, "first"),
        (repo.root, {"roots": [other.root]}, "other"),
        (repo.root, {"roots": [other.root, repo.root]}, "first"),
        (tmp_path, {"roots": [tmp_path, other.root / ".pathrule"]}, "other"),
        (other.root, {"roots": [other.root], "given": repo.root}, "first"),
    ):
        with serving(monkeypatch, cwd, mode, **options) as client:
            assert f"memory {expected}" in client.call("get_context"), (cwd, options)


@pytest.mark.filterwarnings("ignore:The roots capability is deprecated")
def test_the_server_follows_a_change_of_roots(repo, other, tmp_path, monkeypatch):
    roots = [repo.root]
    with serving(monkeypatch, tmp_path, "legacy", roots=roots) as client:
        assert "memory first" in client.call("get_context")
        roots[0] = other.root
        client.send_roots_list_changed()
        assert "memory other" in client.call("get_context")


def test_without_a_store_it_connects_and_says_how_to_make_one(tmp_path, monkeypatch):
    fresh = Repo.make(tmp_path / "fresh")
    with serving(monkeypatch, fresh.root, "auto") as client:
        assert client.list_tools().tools and not client.list_resources().resources
        assert "run `pathrule init` there" in client.refusal("write_memory", title="T", body="B")
        pathrule(fresh.root, "init", "--client", "claude")
        client.call("write_memory", title="T", body="B")


def test_paths_begin_at_the_root_wherever_it_was_started(repo, monkeypatch):
    repo.write({"api/a.py": ""})
    with serving(monkeypatch, repo.root / "api", "auto") as client:
        written = client.call("write_memory", title="T", body="B", paths=["api", str(repo.root / "web")])
    assert written["paths"] == ["api", "web"]


def test_root_names_a_worktree_of_the_same_repository_only(local, repo, other, tmp_path):
    worktree = tmp_path / "worktree"
    repo.git("worktree", "add", "-q", "--detach", worktree)
    local.call("write_memory", title="There", body="Only there.", root=str(worktree))
    assert (worktree / ".pathrule/memories/there.md").exists()
    assert "Only there." in local.call("get_context", root=str(worktree))
    assert "Only there." not in local.call("get_context", root=".")
    for root in (other.root, tmp_path, worktree / "nowhere", "\0"):
        assert "is not a worktree of" in local.refusal("get_context", root=str(root))


@pytest.mark.parametrize(
    ("name", "by", "client", "has_session"),
    [
        ("claude-code", "claude-code/1.2", "claude", True),
        ("My Editor", "My-Editor/1.2", "My-Editor", False),
        ("human:ada\n", "human-ada/1.2", "human-ada", False),
    ],
)
def test_the_log_joins_claudes_calls_to_its_session(repo, monkeypatch, name, by, client, has_session):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "abc")
    with serving(monkeypatch, repo.root, "auto", name=name) as connection:
        connection.call("write_memory", title="Note", body="Text.")
        assert connection.call("read_records", ids=["note"])["records"][0]["generated"]["by"] == by
        (event,) = connection.call("get_activity", kind="delivery")["events"]
    assert (event["client"], event["session"] == "abc") == (client, has_session)


@pytest.mark.slow
def test_it_survives_a_bad_line_and_exits_when_stdin_closes(repo):
    program = mcp.over_stdio(repo)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([program.command, "mcp"], cwd=repo.root, env=program.env, **pipes) as process:
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
        process.stdin.write(b"\xff{\n" + request.encode() + b"\n")
        process.stdin.flush()
        reply = next(reply for reply in map(json.loads, process.stdout) if reply.get("id") == 1)
        assert reply["result"]["protocolVersion"] == "2025-06-18"
        process.stdin.close()
        assert process.wait(mcp.TIMEOUT) == 0


@pytest.mark.slow
def test_requests_sent_before_stdin_closes_are_answered(repo):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    write = {"name": "write_memory", "arguments": {"title": "A", "body": "b"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": write},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    replies = map(json.loads, repo.run("pathrule", "mcp", stdin=lines).splitlines())
    assert [reply["id"] for reply in replies if "result" in reply] == [1, 2]


def test_a_path_in_another_worktree_is_judged_by_that_worktree(local, remote, repo, tmp_path):
    tree = Repo(tmp_path.resolve() / "sibling")
    repo.git("worktree", "add", "-q", "--detach", str(tree.root))
    tree.record("rule", "frozen", paths=["gen"], **PROTECT)
    path = str(tree.root / "gen/x")
    assert local.call("check_action", path=path, text="x")["verdict"] == "deny"
    assert local.call("check_action", command=f"touch '{path}'")["verdict"] == "deny"
    assert "one checkout" in remote.refusal("check_action", path=path, text="x")
