"""`init` and `uninstall`, for every client."""

import json
import os
import sys
from pathlib import Path

import pytest

from pathrule.clients.declaration import ConfigFile, Syntax, installer_of
from pathrule.clients.registration import is_registration, unregisters
from pathrule.clients.registry import client_names
from pathrule.index.refresh import fresh_cache
from pathrule.records.config import read_config
from tests.support.cli import pathrule
from tests.support.disk import contents, users_files
from tests.support.repo import PROTECT

every_client = pytest.mark.parametrize("client", client_names())
THEIRS = {
    Syntax.JSON: '{\n\t"theirs": [1]\n}',
    Syntax.JSON_WITH_COMMENTS: '\ufeff{\r\n  // mine\r\n  "theirs": [1]\r\n}\r\n',
    Syntax.JSON_WITH_COMMENTS_AND_TRAILING_COMMAS: '{ /* mine */\n  "theirs": [1,],\n}\n',
    Syntax.TOML: "theirs = [1] # mine\n",
}


@pytest.fixture(autouse=True)
def no_clients_on_path(repo, monkeypatch):
    monkeypatch.setenv("PATH", repo.env["PATH"])


def files_of(client, repo):
    installer = installer_of(client)
    return [*installer.project_files(repo.root), *installer.user_files(repo.root)]


def state(repo, home):
    return users_files(repo), contents(home, without=(".local", ".cache"))


@every_client
@pytest.mark.parametrize("existing", [False, True])
def test_a_second_init_changes_nothing_and_uninstall_leaves_what_was_there(repo, home, client, existing):
    shared = [file for file in files_of(client, repo) if isinstance(file, ConfigFile) and existing]
    repo.write({file.path: THEIRS[file.syntax] for file in shared})
    repo.record("memory", "kept")
    before = state(repo, home)
    for flags in ((), ("--user",)):
        pathrule(repo.root, "init", "--client", client, *flags)
        assert pathrule(repo.root, "init", "--client", client, *flags, "--json").json["changes"] == []
        assert (state(repo, home)[1] == before[1]) is (not flags)
    for file in shared:
        text = repo.read(file.path)
        assert "pathrule" in text and file.parse(text).data["theirs"] == [1]
        assert ("mine" in text) is ("mine" in THEIRS[file.syntax])
    for flags in ((), ("--user",)):
        pathrule(repo.root, "uninstall", *flags)
    assert state(repo, home) == before


@every_client
def test_self_protection_knows_every_hook_file(repo, monkeypatch, tmp_path, client):
    for moved in (
        (),
        ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"),
    ):
        for variable in moved:
            monkeypatch.setenv(variable, str(tmp_path / variable))
        for file in files_of(client, repo):
            if getattr(file, "hooks", True):
                text = file.install("")
                assert is_registration(str(repo.root / file.path), fresh_cache(str(repo.root))), file.path
                assert unregisters(text, file.uninstall(text))
                assert unregisters(text, text.replace("pathrule", "true"))


@pytest.mark.parametrize(
    ("name", "text", "decision"),
    [
        (".codex/config.toml", "[features]\nhooks = false\n", "deny"),
        (".codex/config.toml", "features.hooks = false\n", "deny"),
        ("~/.codex/config.toml", '[hooks.state."hooks.json:pre_tool_use:0:0"]\nenabled = false\n', "deny"),
        (".codex/config.toml", "[features]\napps = false\n[mcp_servers.db]\nenabled = false\n", ""),
        ("~/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "deny"),
        ("~/.gemini/settings.json", '{"hooksConfig": {"disabled": ["pathrule"]}}', "deny"),
        ("~/.gemini/settings.json", '{"hooksConfig": {}, "telemetry": {"enabled": false}}', ""),
        (".github/copilot/settings.local.json", '{"disableAllHooks": true}', "deny"),
        (".vscode/settings.json", '{"chat.useHooks": false}', "deny"),
        (".vscode/settings.json", '{"editor.tabSize": 2}', ""),
        (".opencode/plugins/pathrule.js", "export default async () => ({})", "deny"),
    ],
)
def test_an_agent_cannot_switch_a_clients_hooks_off(repo, play_as, name, text, decision):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    pathrule(repo.root, "init", "--client", "opencode")
    assert play_as("opencode").play("write", os.path.expanduser(name), text).decision == decision


def test_init_finds_the_clients_in_use_and_prints_each_trust_step(repo, home):
    repo.write({".windsurfrules": "", "GEMINI.md": "", ".github/workflows/ci.yml": ""})
    for folder in (".codex", ".cline"):
        (home / folder).mkdir()
    report = pathrule(repo.root, "init", "--json").json
    assert report["clients"] == ["cline", "codex", "gemini", "windsurf"]
    assert read_config(str(repo.root))[0].clients == ("codex", "gemini", "windsurf")
    steps = "\n".join(report["next_steps"])
    assert all(installer_of(name).trust in steps for name in report["clients"][1:])
    assert "pathrule init --client cline --user" in steps


def test_windsurf_comes_and_goes_with_its_companions(repo):
    repo.record("rule", "english", "Comments are in English.")
    rule = ".windsurf/rules/pathrule-rule-english.md"
    assert rule in pathrule(repo.root, "init", "--client", "Devin", "--dry-run").out
    assert not users_files(repo)
    assert pathrule(repo.root, "init", "--client", "Devin", "--json").json["clients"] == ["windsurf"]
    assert "Comments are in English." in repo.read(rule)
    pathrule(repo.root, "sync", "--check")
    assert rule in pathrule(repo.root, "uninstall", "--client", "devin", "--dry-run").out
    pathrule(repo.root, "uninstall", "--client", "devin")
    assert not users_files(repo)


def test_uninstall_switches_the_other_companions_off(repo):
    repo.write({"AGENTS.md": "Mine.\n"})
    before = users_files(repo)
    pathrule(repo.root, "init", "--client", "cursor", "--client", "codex")
    pathrule(repo.root, "sync", "--add", "agents", "--add", "cursor")
    pathrule(repo.root, "uninstall", "--client", "cursor")
    assert read_config(str(repo.root))[0].companions == ("agents",)
    pathrule(repo.root, "uninstall")
    pathrule(repo.root, "sync")
    assert users_files(repo) == before


def test_a_server_file_that_two_clients_share_stays_until_both_go(repo):
    pathrule(repo.root, "init", "--client", "claude", "--client", "copilot")
    pathrule(repo.root, "uninstall", "--client", "copilot")
    assert "pathrule" in repo.read(".mcp.json")


@pytest.mark.parametrize(
    ("client", "theirs", "rival"),
    [("copilot", ".github/mcp.json", ".mcp.json"), ("opencode", "opencode.jsonc", "opencode.json")],
)
def test_the_users_choice_of_file_is_kept(repo, client, theirs, rival):
    repo.write({theirs: "{}"})
    pathrule(repo.root, "init", "--client", client)
    assert "pathrule" in repo.read(theirs) and not (repo.root / rival).exists()


def test_a_users_plugin_with_our_name_is_never_touched(repo):
    repo.write({".opencode/plugins/pathrule.js": "// My own pathrule plugin\n"})
    before = users_files(repo)
    assert "rename that file" in pathrule(repo.root, "init", "--client", "opencode", code=2).err
    pathrule(repo.root, "uninstall")
    assert users_files(repo) == before


@pytest.mark.parametrize(
    ("platform", "folder"),
    [
        ("darwin", "Library/Application Support/Claude"),
        ("win32", "AppData/Roaming/Claude"),
        ("win32", "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"),
    ],
)
def test_claude_desktops_file_is_where_each_system_has_it(repo, home, monkeypatch, platform, folder):
    (home / folder).mkdir(parents=True)
    monkeypatch.setenv("LOCALAPPDATA", str(home / "AppData/Local"))
    installer = installer_of("claude-desktop")
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", platform)
        [file] = installer.user_files(repo.root)
    assert Path(file.path).parent == home / folder
    assert json.loads(file.install(""))["mcpServers"]["pathrule"]["args"] == ["mcp", "--root", str(repo.root)]
