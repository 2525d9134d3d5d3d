"""The MCP Inspector's command line, which is built on the TypeScript SDK."""

import json
import sys

import pytest

from pathrule.server.toolbox import TOOLS
from tests.live import sandbox
from tests.support.cli import pathrule
from tests.support.mcp import TOKEN

# The server has to run inside the namespace too. The harness ends it along with the client.
WITH_A_SERVER = """
import subprocess, sys
server = subprocess.Popen(["pathrule", "mcp", "--http"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
assert server.stderr.readline().startswith(b"Serving")
sys.exit(subprocess.call(sys.argv[1:]))
"""
OVER_HTTP = ["http://127.0.0.1:7284/mcp", "--transport", "http", "--header", f"Authorization: Bearer {TOKEN}"]


@pytest.fixture(params=["stdio", "http"])
def inspect(request, live_client, repo, client_env):
    program = live_client("mcp-inspector")
    pathrule(repo.root, "init", "--client", "claude")
    inspector = [program.with_name("node"), program, "--cli"]
    command = [*inspector, "pathrule", "mcp"]
    if request.param == "http":
        command = [sys.executable, "-c", WITH_A_SERVER, *inspector, *OVER_HTTP]

    def run(method, *flags):
        env = {**client_env, "PATHRULE_TOKEN": TOKEN}
        done = sandbox.run([*command, "--method", method, *flags], lambda *_: None, cwd=repo.root, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run


def test_it_lists_and_calls_the_tools(inspect, request):
    is_local = request.node.callspec.params["inspect"] == "stdio"
    offered = [name for name, tool in TOOLS.items() if is_local or not tool.local_only]
    assert [tool["name"] for tool in inspect("tools/list")["tools"]] == offered
    arguments = ["--tool-arg", "title=Cents", "body=Whole cents.", 'paths=["billing"]']
    written = inspect("tools/call", "--tool-name", "write_memory", *arguments)["structuredContent"]
    assert (written["id"], written["paths"]) == ("cents", ["billing"])
    found = inspect("tools/call", "--tool-name", "search_records", "--tool-arg", "query=cents", "limit=1")
    assert found["structuredContent"]["records"][0]["snippet"] == "Whole cents."
