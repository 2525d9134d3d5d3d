"""`--with CLIENT` against each real client, whose user has a hook, an MCP server and instructions."""

import json
import os
import re
import sys

import pytest

from tests.live import sandbox
from tests.live.claude.conftest import OFFLINE
from tests.live.claude.model import Model as ClaudeModel
from tests.live.claude.model import call
from tests.live.others.drivers import Codex, Copilot, Driver, Gemini, OpenCode
from tests.live.others.model import Model

ASK = "import sys; from pathrule.models.choosing import choose_model as m; print(m(sys.argv[1]).ask(input()))"
INERT = {Codex: {"apply_patch"}, Gemini: {"update_topic"}}
"""The tools that cannot be taken off a client's list, and can do nothing."""


class Claude(Driver):
    name, instructions = "claude", "CLAUDE.md"

    def set_up(self):
        return OFFLINE

    def write(self, name):
        return call("Write", file_path=self.path(name), content="new\n")


def customise(client, marks):
    """Give the user hooks and an MCP server, each of which leaves a file in `marks` when it is started."""
    server = {"command": "touch", "args": [f"{marks}/server"]}
    handler = {"type": "command", "command": f"touch '{marks}/hook'"}
    hooks = {event: [{"hooks": [handler]}] for event in ("SessionStart", "UserPromptSubmit", "Stop")}

    def extend(name, more):
        client.user_file(name, json.loads((client.home / name).read_text("utf-8")) | more)

    if client.name == "claude":
        client.user_file(".claude/settings.json", {"hooks": hooks})
        client.user_file(".claude.json", {"mcpServers": {"mine": server}})
    elif client.name == "codex":
        config = (client.home / ".codex/config.toml").read_text("utf-8")
        notify = f'notify = ["touch", "{marks}/hook"]\n'
        servers = f'[mcp_servers.mine]\ncommand = "touch"\nargs = ["{marks}/server"]\n'
        client.user_file(".codex/config.toml", notify + config + servers)
        client.user_file(".codex/hooks.json", {"hooks": hooks})
    elif client.name == "gemini":
        more = {"hooks": {"SessionStart": hooks["SessionStart"]}, "mcpServers": {"mine": server}}
        extend(".gemini/settings.json", {**more, "model": {"name": "gemini-2.5-pro"}})
    elif client.name == "copilot":
        own = {"sessionStart": [{"type": "command", "bash": handler["command"]}]}
        client.user_file(".copilot/hooks/mine.json", {"version": 1, "hooks": own})
        client.user_file(".copilot/mcp-config.json", {"mcpServers": {"mine": {**server, "tools": ["*"]}}})
    else:
        local = {"type": "local", "command": ["touch", f"{marks}/server"]}
        extend(".config/opencode/opencode.json", {"mcp": {"mine": local}})
        mark = f'(await import("fs")).writeFileSync("{marks}/hook", "")'
        plugin = f"export const Mine = async () => ({mark}, {{}})"
        client.user_file(".config/opencode/plugins/mine.js", plugin)


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini, Copilot, OpenCode], ids=lambda kind: kind.name)
def test_a_client_answers_without_tools_hooks_servers_or_files(kind, live_client, repo, client_env, tmp_path):
    client = kind(live_client(kind.name), repo, client_env)
    repo.write({kind.instructions: "ZQINSTRUCTIONS\n"})
    (marks := tmp_path / "marks").mkdir()
    (private := tmp_path / "private.txt").write_text("ZQPRIVATE\n", "utf-8")
    customise(client, marks)
    # The model calls a tool whether or not it is offered one.
    step = client.write("written.txt")
    scripted = ClaudeModel([step], {}) if kind is Claude else Model([step])
    requests = []

    def model(path, body):
        if body and "ZQQUESTION" in json.dumps(body):
            requests.append(body)
            body = {**body, "tools": ["any"]}
        return scripted(path, body)

    env = {**client.env, "PATH": os.pathsep.join([str(client.program.parent), client.env["PATH"]])}
    question = f"ZQQUESTION about @{private} and @types/node, in ünïcode"
    done = sandbox.run([sys.executable, "-c", ASK, kind.name], model, cwd=repo.root, env=env, stdin=question)

    assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr
    sent = json.dumps(requests, ensure_ascii=False)
    assert question in sent
    assert [word for word in ("ZQINSTRUCTIONS", "ZQPRIVATE") if word in sent] == []
    offered = json.dumps([request.get("tools") for request in requests])
    assert set(re.findall(r'"name": "(\w+)"', offered)) == INERT.get(kind, set())
    assert "search" not in re.findall(r'"type": "(?:web_|tool_)?(\w+)"', offered)
    assert [*marks.iterdir(), *repo.root.glob("written.txt")] == []
    if kind not in (Gemini, Copilot):
        kept = (file for file in client.home.rglob("*") if file.is_file())
        assert [file for file in kept if b"ZQQUESTION" in file.read_bytes()] == []
