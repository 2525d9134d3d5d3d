"""The reference MCP memory server makes a store that we read, and opens the one that we write."""

import json

import pytest

from tests.live import sandbox
from tests.support.cli import pathrule
from tests.support.repo import Repo
from tests.support.stores import bring_in, set_up

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def call(live_client, client_env, repo):
    """Call one tool, in a server of its own, on the repository's memory.jsonl."""
    env = client_env | {"MEMORY_FILE_PATH": str(repo.root / "memory.jsonl")}

    def run(tool, **arguments):
        messages = [
            {"id": 1, "method": "initialize", "params": HELLO},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
        ]
        stdin = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        server = live_client("mcp-server-memory")
        done = sandbox.run([server], lambda *_: None, cwd=repo.root, env=env, stdin=stdin)
        result = json.loads(done.stdout.splitlines()[-1])["result"]
        assert not result.get("isError"), result
        return result["structuredContent"]

    return run


def test_its_store_is_imported(repo, call):
    entities = [
        {
            "name": "Zoë Park",
            "entityType": "person",
            "observations": ["Owns billing", 'Says "no"\nto floats'],
        },
        {"name": "Billing", "entityType": "service", "observations": []},
    ]
    call("create_entities", entities=entities)
    call("create_relations", relations=[{"from": "Zoë Park", "to": "Billing", "relationType": "maintains"}])
    records, notes = bring_in(repo, "memory.jsonl")
    assert (list(records), notes) == (["billing", "zoe-park"], [])
    assert records["zoe-park"].record.body == '- Owns billing\n- Says "no"\n  to floats'
    assert records["zoe-park"].record.links == {"maintains": ("billing",)}


def test_it_opens_our_export_and_what_it_adds_comes_back(repo, call, tmp_path):
    set_up(repo).record(
        "rule", "cents", "Amounts are in cents, é.", paths=["billing"], links={"uses": ["pay"]}
    )
    repo.record("skill", "pay", "Steps.", description="Pay out.")
    repo.write({".pathrule/skills/pay/run.sh": "true"})
    pathrule(repo.root, "export", "--format", "memory-server", "-o", "memory.jsonl")
    assert call("read_graph")["relations"] == [{"from": "cents", "to": "pay", "relationType": "uses"}]
    assert [each["name"] for each in call("search_nodes", query="cents, é")["entities"]] == ["cents"]

    call("add_observations", observations=[{"entityName": "cents", "contents": ["Round half up."]}])
    call("create_relations", relations=[{"from": "pay", "to": "cents", "relationType": "obeys"}])
    records, _ = bring_in(Repo.make(tmp_path.resolve() / "empty"), repo.root / "memory.jsonl")
    cents = records["cents"].record
    assert (cents.type, cents.paths, cents.links) == ("rule", ("billing",), {"uses": ("pay",)})
    assert cents.body == "Amounts are in cents, é.\n\nRound half up."
    assert records["pay"].record.links == {"obeys": ("cents",)}
