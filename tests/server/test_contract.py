"""What holds over stdio and HTTP, under both generations of the protocol."""

import json

import pytest
from mcp import MCPError

from tests.support.repo import PROTECT

READ_ONLY = {"get_context", "search_records", "read_records", "get_tree", "check_action", "get_activity"}
READ_ONLY |= {"review_records"}
WRITING = {"write_memory", "write_rule", "write_skill", "update_record", "delete_record", "log_activity"}


def test_the_generation_that_was_asked_for_is_spoken(client):
    assert (
        client.client.protocol_version == {"legacy": "2025-11-25", "auto": "2026-07-28"}[client.client.mode]
    )
    assert "write_memory" in client.client.instructions


def test_the_tools_are_small_and_their_hints_true(client):
    tools = client.list_tools().tools
    seen = [[tool.name, tool.description, tool.input_schema] for tool in tools]
    assert len(tools) <= 14 and len(json.dumps(seen, separators=(",", ":"))) <= 8_500
    hints = {tool.name: tool.annotations for tool in tools}
    assert hints.keys() - {"draft_rule"} == READ_ONLY | WRITING  # That one is not served over HTTP.
    assert {name for name in hints if hints[name].read_only_hint} == READ_ONLY
    assert {name for name in hints if hints[name].destructive_hint} == {"update_record", "delete_record"}
    assert {name for name in hints if not hints[name].idempotent_hint} == {"log_activity"}
    assert {each.open_world_hint for each in hints.values()} == {False}


def test_a_write_reaches_the_hook_and_every_read(client, claude):
    written = client.call("write_memory", title="Retry policy", body="Three tries. ZQ", paths=["not/there"])
    assert (written["id"], written["file"]) == ("retry-policy", ".pathrule/memories/retry-policy.md")
    pushed = claude.read("not/there/a.py").context
    assert "ZQ" in pushed and client.call("get_context", paths=["not/there/a.py"]) == pushed
    assert client.call("get_context", paths=["elsewhere"]) == "No record applies."
    (record,) = client.call("read_records", ids=["retry-policy"])["records"]
    assert (record["body"], record["version"]) == ("Three tries. ZQ", written["version"])
    assert record["generated"]["by"].partition("/")[0] in ("tester", "python-httpx2")
    (found,) = client.call("search_records", query='retries "AND (policy')["records"]
    assert (found["id"], found["snippet"]) == ("retry-policy", "Three tries. ZQ")
    assert client.call("get_tree")["nodes"] == [
        {"path": ".", "below": 1},
        {"path": "not/there", "memories": 1},
    ]


def test_an_edit_by_someone_else_is_seen_at_once(client, repo):
    for body in ("First.", "Other."):
        repo.record("memory", "note", body)
        assert client.call("read_records", ids=["note"])["records"][0]["body"] == body


def test_a_stale_version_gets_the_current_one_back(client):
    first = client.call("write_memory", title="Note", body="One.")
    second = client.call("update_record", id="note", expected_version=first["version"], body="Two.")
    for tool, more in (("update_record", {"body": "Lost."}), ("delete_record", {})):
        refusal = client.refusal(tool, id="note", expected_version=first["version"], **more)
        current = json.loads(refusal.splitlines()[-1])
        assert (current["version"], current["body"]) == (second["version"], "Two.")
    assert client.call("delete_record", id="note")["action"] == "removed"
    assert "pathrule restore note" in client.refusal("read_records", ids=["note"])


def test_a_written_rule_gives_the_verdict_that_the_hook_gives(client, claude):
    checks = [{"forbid_command": "git push --force|-f"}, {"forbid_text": r"print\("}]
    examples = {"breaks": [{"command": "git push -f"}], "keeps": [{"path": "a.py", "text": "x"}]}
    client.call(
        "write_rule", title="Calm", body="Ask.", enforcement="strict", checks=checks, examples=examples
    )
    verdict = client.call("check_action", command="cd . && git push -uf")
    assert (verdict["verdict"], verdict["findings"][0]["rule"]) == ("deny", "calm")
    assert claude.plan("cd . && git push -uf").decision == "deny"
    assert client.call("check_action", path="a.py", text="\nprint(1)")["findings"][0]["line"] == 2
    assert client.call("check_action", command="git push")["verdict"] == "pass"
    assert "NUL" in client.refusal("check_action", path="a\0b", text="x")


def test_an_agent_cannot_remove_a_strict_rule(client, repo, claude):
    repo.record("rule", "frozen", paths=["api"], **PROTECT)
    assert "only a person" in client.refusal("delete_record", id="frozen")
    assert claude.write("api/a.py").decision == "deny"


def test_bad_arguments_are_errors_that_name_the_cause(client, repo):
    assert "did you mean paths?" in client.refusal("write_memory", title="T", body="B", path="api")
    assert "body: Field required" in client.refusal("write_memory", title="T")
    assert "outside the repository" in client.refusal("write_memory", title="T", body="B", paths=["../out"])
    assert not repo.git("status", "--porcelain")
    with pytest.raises(MCPError, match="there is no tool save"):
        client.call_tool("save", {})


def test_what_the_agent_did_is_in_the_log(client):
    client.call("write_memory", title="Cents", body="Whole cents.", paths=["billing"])
    client.call("get_context", paths=["billing/pay.py"])
    client.call("read_records", ids=["cents"])
    client.call("log_activity", summary="Added refunds.", next_steps=["Test them"], helped=["cents"])
    note, feedback, read, context, write = client.call("get_activity")["events"]
    assert (write["records"][0]["action"], write["by"].partition("/")[0]) == ("created", note["client"])
    assert (note["summary"], note["next_steps"], note["branch"]) == ("Added refunds.", ["Test them"], "main")
    assert feedback["records"][0]["feedback"] == "helped"
    for event, tool in ((read, "read_records"), (context, "get_context")):
        (record,) = event["records"]
        assert (event["tool"], record["id"], record["why"], record["form"]) == (
            tool,
            "cents",
            "asked",
            "full",
        )
        assert record["version"] and 12 < record["size"] <= event["size"]
    assert client.call("get_activity", kind="delivery", limit=1)["next_offset"] == 1


def test_review_lists_a_finding_with_its_fix(client, repo):
    assert client.call("review_records") == {"findings": []}
    repo.record("memory", "old", stale_after="2020-01-01")
    (finding,) = client.call("review_records", kind="expired")["findings"]
    assert finding["records"][0]["id"] == "old" and "2020-01-01" in finding["evidence"] and finding["fix"]


def test_the_tree_and_each_record_are_resources(client, repo):
    repo.record("memory", "prix été", "Whole cents.", title="Prices", paths=["billing"])
    tree, record = (resource.uri for resource in client.list_resources().resources)
    assert json.loads(client.read_resource(tree).contents[0].text) == client.call("get_tree")
    text = client.read_resource(record).contents[0].text
    assert text.startswith("# Prices\n") and "paths: billing" in text and text.endswith("Whole cents.")
    assert client.list_resource_templates().resource_templates[0].uri_template == "pathrule://records/{id}"
    for uri in ("pathrule://records/..%2F..%2F.gitignore", "pathrule://records/", "file:///etc/hostname"):
        with pytest.raises(MCPError, match="there is no"):
            client.read_resource(uri)
    with pytest.raises(MCPError, match="cursor"):
        client.list_resources(cursor="-1")


def test_bootstrap_and_each_skill_are_prompts(client, repo):
    files = {"scripts/tag.sh": "git tag"}
    client.call("write_skill", title="Release", description="When releasing.", body="Tag it.", files=files)
    repo.record("memory", "note")
    listed = {prompt.name: prompt.description for prompt in client.list_prompts().prompts}
    listed.pop("enforce_instructions", None)
    assert list(listed) == ["bootstrap_records", "release"] and listed["release"] == "When releasing."
    assert "until I have approved" in client.get_prompt("bootstrap_records").messages[0].content.text
    text = client.get_prompt("release", {"task": "version 2"}).messages[0].content.text
    assert "Tag it." in text and "scripts/tag.sh" in text and text.endswith("The task: version 2")
    with pytest.raises(MCPError, match="only stable skills"):
        client.get_prompt("note")
