"""`init` among settings that the user or another tool wrote."""

import json
import tomllib

import pytest

from tests.support.cli import pathrule

CONFIG = 'format = 1\nworkspace_id = "abc"\nclients = ["claude"]\n'


@pytest.mark.parametrize(
    ("client", "file", "content"),
    [
        ("codex", ".codex/hooks.json", {"$schema": "x", "hooks": {}}),
        ("windsurf", ".devin/hooks.v1.json", {"hooks": {}}),
        ("claude", ".claude/settings.json", {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}),
        ("copilot", ".github/mcp.json", {"mcpServers": {"mine": {"command": "mine"}}}),
    ],
)
def test_init_and_doctor_name_a_file_that_the_client_will_skip(repo, client, file, content):
    repo.write({file: json.dumps(content)})
    notices = pathrule(repo.root, "init", "--json", "--client", client, "--client", "claude").json["notices"]
    findings = pathrule(repo.root, "doctor", "--json", code=1).json["findings"]
    for messages in (notices, [finding["message"] for finding in findings]):
        assert any(message.startswith(file) and "skips this whole file" in message for message in messages)


@pytest.mark.parametrize("content", [CONFIG.encode("utf-16"), CONFIG.replace("clients", "Clients")])
def test_a_config_as_people_save_it_is_edited_like_a_clean_one(repo, content):
    repo.write({".pathrule/config.toml": content})
    pathrule(repo.root, "init", "--client", "cursor")
    settings = [
        (key.lower(), value) for key, value in tomllib.loads(repo.read(".pathrule/config.toml")).items()
    ]
    assert settings == [("format", 1), ("workspace_id", "abc"), ("clients", ["claude", "cursor"])]


def test_a_server_that_the_user_starts_through_a_launcher_stays_theirs(repo):
    servers = json.dumps({"mcpServers": {"pathrule": {"command": "uv", "args": ["run", "pathrule", "mcp"]}}})
    repo.write({".mcp.json": servers})
    for command in (["init", "--client", "claude"], ["uninstall"]):
        pathrule(repo.root, *command)
        assert repo.read(".mcp.json") == servers


def test_a_hook_that_only_names_pathrule_is_the_users(repo):
    handler = {"type": "command", "command": "./scripts/audit.sh --skip pathrule-hook"}
    repo.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [handler]}]}})})
    pathrule(repo.root, "init", "--client", "claude")
    assert "audit.sh" in repo.read(".claude/settings.json")


def test_a_client_that_the_config_calls_by_its_other_name_is_one_client(repo):
    repo.write({".pathrule/config.toml": CONFIG.replace("claude", "vscode")})
    pathrule(repo.root, "init", "--client", "copilot", "--client", "claude")
    assert len(tomllib.loads(repo.read(".pathrule/config.toml"))["clients"]) == 2
    pathrule(repo.root, "uninstall")
    assert tomllib.loads(repo.read(".pathrule/config.toml"))["clients"] == []
