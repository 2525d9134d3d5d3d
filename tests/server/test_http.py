import json

import httpx
import pytest
from mcp import MCPError

from pathrule.server.access.guard import MAX_BODY_BYTES
from tests.support import mcp
from tests.support.cli import pathrule

META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def post(url, version, changed=(), padding=""):
    """List the tools, with no handshake before."""
    headers = {
        "Authorization": f"Bearer {mcp.TOKEN}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": version,
        "Mcp-Method": "tools/list",
        **dict(changed),
    }
    params = {"_meta": META} if version == "2026-07-28" else {}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": params}) + padding
    sent = {name: value for name, value in headers.items() if value}
    return httpx.post(url, content=body, headers=sent, trust_env=False, verify=False)


@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_token_host_origin_and_size_are_checked(site, version):
    statuses = [
        ({}, 200),
        ({"Authorization": f"bearer {mcp.READ_TOKEN}"}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"Authorization": f"Bearer {mcp.TOKEN[:-1]}"}, 401),
        ({"Authorization": f"Basic {mcp.TOKEN}"}, 401),
        ({"Authorization": "Bearer é".encode()}, 401),
        ({"Host": "localhost:80"}, 200),
        ({"Host": "records.test"}, 200),
        ({"Host": "other.test"}, 421),
        ({"Host": "localhost.other.test"}, 421),
        ({"Origin": "https://app.test"}, 200),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ]
    assert [(each, post(site.url, version, each).status_code) for each, _ in statuses] == statuses
    assert post(site.url, version, padding=" " * MAX_BODY_BYTES).status_code == 413
    assert post(site.url.removesuffix("mcp"), version).status_code == 404
    answer = post(site.url, version)
    assert "search_records" in answer.text and "mcp-session-id" not in answer.headers


@pytest.mark.parametrize("mode", mcp.MODES)
def test_a_read_only_token_can_only_read(site, repo, mode):
    repo.record("memory", "note")
    with mcp.connect(mcp.over_http(site.url, mcp.READ_TOKEN), mode) as client:
        tools = client.list_tools().tools
        assert len(tools) == 7 and all(tool.annotations.read_only_hint for tool in tools)
        assert "read-only" in client.refusal("delete_record", id="note")
        assert "read-only" in client.refusal("log_activity", summary="Did it.")
        assert client.call("read_records", ids=["note"])["records"]


@pytest.mark.slow
def test_only_a_server_that_may_write_refreshes_companions(site, repo):
    config = repo.read(".pathrule/config.toml")
    repo.write({".pathrule/config.toml": 'companions = ["agents"]\n' + config})
    repo.record("rule", "english", "Comments are in English.")
    with mcp.http_server(repo, token="") as url:
        assert post(url, "2026-07-28", {"Authorization": "Bearer"}).status_code == 401
        with mcp.connect(mcp.over_http(url, mcp.READ_TOKEN)) as client:
            assert "in English" in client.call("get_context")
    assert not (repo.root / "AGENTS.md").exists()
    repo.run("pathrule", "mcp")
    assert "in English" in repo.read("AGENTS.md")


def test_nothing_personal_is_served(local, remote, claude):
    checks = {"enforcement": "strict", "checks": [{"forbid_command": "npm install"}]}
    local.call("write_memory", title="Shared", body="Install with care.")
    local.call("write_rule", title="Zq rule", body="Install, see [[shared]].", layer="personal", **checks)
    local.call("write_skill", title="Zq skill", description="Install.", body="[[gone]]", layer="global")
    local.call("log_activity", summary="Zq note.", wrong=["zq-rule"])
    assert claude.plan("npm install").decision == "deny"
    answers = [
        remote.call("get_context"),
        remote.call("get_context", paths=["a.py"], prompt="how to install? ::zq-skill"),
        remote.call("search_records", query="install", status="all"),
        remote.call("read_records", ids=["shared"]),
        remote.call("check_action", command="npm install"),
        remote.call("get_activity"),
        remote.call("review_records"),
        remote.list_resources(),
        remote.list_prompts(),
    ]
    assert "zq" not in str(answers).lower()
    assert remote.call("get_tree")["nodes"] == [{"path": ".", "memories": 1}]
    assert "there is no record" in remote.refusal("read_records", ids=["zq-rule"], layer="personal")
    assert "there is no record" in remote.refusal("delete_record", id="zq-skill")
    assert "cannot be written from here" in remote.refusal(
        "write_memory", title="T", body="B", layer="global"
    )
    with pytest.raises(MCPError, match="there is no record"):
        remote.get_prompt("zq-skill")


def test_a_remote_note_does_not_replace_the_users_checkpoint(local, remote, claude):
    local.call("log_activity", summary="Mine.")
    assert remote.call("log_activity", summary="Theirs.") == {"logged": True}
    assert "Mine." in claude.start().context


def test_root_is_neither_offered_nor_taken(remote, repo):
    assert not any("root" in tool.input_schema["properties"] for tool in remote.list_tools().tools)
    assert "leave out root" in remote.refusal("get_tree", root=str(repo.root))


def test_a_verdict_shows_only_what_git_tracks(site, local, remote, repo):
    checks = [{"forbid_command": "deploy"}, {"forbid_text": "ZQ"}]
    repo.record("rule", "manual", enforcement="strict", checks=checks)
    repo.record("rule", "env", paths=[".env"], enforcement="strict", checks=[{"protect": ["read"]}])
    repo.write({".env": "ZQSECRET", "../ZQoutside": "ZQSECRET", "target": "staging"})
    (repo.root / "link").symlink_to("../ZQoutside")
    repo.git("add", "target", "link")
    assert "ZQSECRET" in str(local.call("check_action", command="deploy $(cat .env)"))
    for command in (
        "deploy $(cat .env)",
        "deploy $(cat link)",
        "deploy $(cat .git/HEAD)",
        "xargs deploy < ../ZQoutside",
        "cp .env copy && deploy $(cat copy)",
        "cp .env copy",
        "deploy ../*",
        "tar xf ../archive.tar",
    ):
        assert "files that git tracks" in remote.refusal("check_action", command=command), command
    examples = {"keeps": [{"command": f"deploy $(cat '{site.folder}/ZQoutside')"}]}
    assert "git tracks" in remote.refusal("write_rule", title="T", body="B", checks=checks, examples=examples)
    assert "deploy staging" in str(remote.call("check_action", command="deploy $(cat target) 2>/dev/null"))
    assert remote.call("check_action", command="cat .env")["verdict"] == "deny"
    assert remote.call("check_action", command="echo a > /tmp/new && cat /tmp/new")["verdict"] == "pass"


@pytest.mark.parametrize(
    ("variables", "flags", "cause"),
    [
        ({}, ["--http"], "needs a bearer token in PATHRULE_TOKEN"),
        ({"PATHRULE_TOKEN": "short"}, ["--http"], "at least 16 characters"),
        ({"PATHRULE_TOKEN": mcp.TOKEN, "PATHRULE_READ_TOKEN": mcp.TOKEN}, ["--http"], "are the same"),
        ({"PATHRULE_TOKEN": mcp.TOKEN}, ["--http", "--root", ".."], "run `pathrule init`"),
        ({"PATHRULE_TOKEN": mcp.TOKEN}, ["--http", "--port", "70000"], "65535"),
        ({"PATHRULE_TOKEN": mcp.TOKEN}, ["--http", "--host", "\udce9"], "cannot listen on"),
        ({}, ["--port", "1"], "need --http"),
        ({}, ["--root", "nowhere"], "is not a folder"),
    ],
)
def test_a_server_that_cannot_start_says_why(repo, monkeypatch, variables, flags, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert cause in pathrule(repo.root, "mcp", *flags, code=2).err
