"""The MCP Inspector's command line, which is built on the TypeScript SDK."""

import json
import sys

import pytest

from pathrule.server.toolbox import TOOLS
from tests.live import sandbox
from tests.support.cli import pathrule
from tests.support.mcp import TOKEN

# The server has to run inside the namespace too. The harness ends it along with the client.
IN_TURN = """
import json, subprocess, sys
if sys.argv[1] == "http":
    serve = ["pathrule", "mcp", "--http"]
    server = subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert server.stderr.readline().startswith(b"Serving")
print(json.dumps([json.loads(subprocess.check_output(command)) for command in json.loads(sys.argv[2])]))
"""
OVER_HTTP = ["http://127.0.0.1:7284/mcp", "--transport", "http", "--header", f"Authorization: Bearer {TOKEN}"]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_it_lists_and_calls_the_tools(live_client, repo, client_env, transport):
    program = live_client("mcp-inspector")
    pathrule(repo.root, "init", "--client", "claude")
    server = OVER_HTTP if transport == "http" else ["pathrule", "mcp"]
    inspector = [str(program.with_name("node")), str(program), "--cli", *server, "--method"]
    call = [*inspector, "tools/call", "--tool-name"]
    commands = [
        [*inspector, "tools/list"],
        [*call, "write_memory", "--tool-arg", "title=Cents", "body=Whole cents.", 'paths=["billing"]'],
        [*call, "search_records", "--tool-arg", "query=cents", "limit=1"],
    ]
    in_turn = [sys.executable, "-c", IN_TURN, transport, json.dumps(commands)]
    done = sandbox.run(in_turn, lambda *_: None, cwd=repo.root, env={**client_env, "PATHRULE_TOKEN": TOKEN})
    assert done.returncode == 0, done.stdout + done.stderr

    listed, written, found = json.loads(done.stdout)
    offered = [name for name, tool in TOOLS.items() if transport == "stdio" or not tool.local_only]
    assert [tool["name"] for tool in listed["tools"]] == offered
    assert [written["structuredContent"][key] for key in ("id", "paths")] == ["cents", ["billing"]]
    assert found["structuredContent"]["records"][0]["snippet"] == "Whole cents."
