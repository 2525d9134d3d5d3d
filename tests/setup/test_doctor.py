import json
import os
import shutil
import sysconfig
import time

import pytest

from pathrule.activity.faults import fault_files, record_fault
from pathrule.base.places import state_folder
from pathrule.clients.codex.installer import INSTALLER as CODEX
from pathrule.clients.codex.switches import approval_hash, approvals_needed
from pathrule.clients.cursor import installer as cursor
from pathrule.clients.registry import client_names
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")
CONFIG = ".pathrule/config.toml"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([sysconfig.get_path("scripts"), os.defpath]))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leave only git on PATH, and a `pathrule` that runs this script, if one is given."""

    def install(script=None, git=True):
        (folder := tmp_path / "bin").mkdir()
        if git:
            (folder / "git").symlink_to(shutil.which("git"))
        if script:
            (folder / "pathrule").write_text(f"#!/bin/sh\n{script}\n", "utf-8")
            (folder / "pathrule").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))

    return install


def set_up(repo, *clients):
    """Without a client named, one that has no hooks to wait for."""
    pathrule(repo.root, "init", *(f"--client={name}" for name in clients or ["antigravity"]))


def findings(repo):
    outcome = pathrule(repo.root, "doctor", "--json", code=None)
    assert outcome.code == bool(outcome.json["findings"])
    return [f"{each['kind']}: {each['message']}. {each['remedy']}" for each in outcome.json["findings"]]


def finds(repo, kind, *words):
    (finding,) = findings(repo)
    assert finding.startswith(f"{kind}: ") and all(word in finding for word in words), finding


def files(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_healthy_set_up_has_no_findings_and_no_trace_is_left(repo, home, monkeypatch):
    repo.record("rule", "frozen", paths=["gen"], **PROTECT)
    set_up(repo, *client_names())
    pathrule(repo.root, "init", "--user", "--client=cline", "--client=claude-desktop", "--client=gemini")
    monkeypatch.setenv("COPILOT_CLI", "1")
    before = files(repo.root, home / ".local")
    report = pathrule(repo.root, "doctor", "--json").json
    assert report["findings"] == [] and report["clients"] == client_names()
    assert {run["client"] for run in report["hooks"]} == set(client_names("translator"))
    assert files(repo.root, home / ".local") == before


def test_a_hook_that_lets_everything_through_is_found_in_every_client(repo, install):
    set_up(repo, *client_names("translator"))
    install("true")
    report = pathrule(repo.root, "doctor", "--json", code=1).json
    failed = {run["client"]: run["failure"] for run in report["hooks"] if run["failure"]}
    assert failed == dict.fromkeys(client_names("translator"), "let a forbidden call through")


@pytest.mark.parametrize(
    ("client", "script", "kind", "said"),
    [
        ("claude", None, "not-on-path", "PATH"),
        ("claude", "exit 1", "hook-failed", "SessionStart hook could not run"),
        ("cursor", "echo No module named pathrule >&2; exit 1", "hook-failed", "No module named"),
    ],
)
def test_a_missing_or_broken_installation(repo, install, client, script, kind, said):
    set_up(repo, client)
    install(script)
    finds(repo, kind, said)
    assert said in pathrule(repo.root, "doctor", code=1).out


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (lambda command, trace: f"touch '{trace}'; {command}", "not-registered"),
        (lambda command, trace: f"pathrule hook opencode >'{trace}'", "outdated"),
    ],
)
def test_a_command_that_we_would_not_install_is_never_run(repo, tmp_path, edit, kind):
    set_up(repo, "cursor")
    settings = json.loads(repo.read(".cursor/hooks.json"))
    for (handler,) in settings["hooks"].values():
        handler["command"] = edit(handler["command"], tmp_path / "ran")
    repo.write({".cursor/hooks.json": json.dumps(settings)})
    report = pathrule(repo.root, "doctor", "--json", code=1).json
    assert [each["kind"] for each in report["findings"]] == [kind]
    assert report["hooks"] == [] and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("client", "name", "text", "kind", "said"),
    [
        ("claude", ".claude/settings.local.json", "", "local-settings", "pathrule init"),
        ("claude", ".mcp.json", "{}", "not-registered", ".mcp.json"),
        ("opencode", "opencode.json", "{\n]", "unreadable-settings", "opencode.json:2"),
        ("antigravity", CONFIG, 'clients = ["antigravity", "vim"]', "not-registered", "'vim'"),
        ("antigravity", CONFIG, "clients = []", "not-registered", "no client is set up"),
        ("antigravity", CONFIG, 'format = 2\nclients = ["antigravity"]', "newer-format", "Upgrade"),
        ("antigravity", CONFIG, 'companions = ["cursor"]', "stale-companions", "pathrule sync"),
        ("antigravity", ".pathrule/rules/x.md", "---\npath: src\n---\n", "broken-record", "rules/x.md:2"),
        ("antigravity", "web/.pathrule/rules/x.md", "Text.", "nested-store", "web/.pathrule"),
    ],
)
def test_a_fault_in_one_file(repo, client, name, text, kind, said):
    set_up(repo, client)
    repo.write({name: text})
    finds(repo, kind, said)


def test_a_strict_rules_plain_name_that_also_exists_deeper(repo):
    set_up(repo)
    repo.write({"web/.env": ""})
    repo.record("rule", "secrets", paths=[".env"], **PROTECT)
    finds(repo, "narrow-scope", "secrets", "**/.env")
    repo.record("rule", "secrets", paths=[".env"], exclude=["web/.env"], **PROTECT)
    assert findings(repo) == []


@pytest.mark.parametrize(
    ("client", "name", "settings", "kind"),
    [
        ("claude", ".claude/settings.json", {"disableAllHooks": True}, "disabled"),
        ("claude", ".claude/settings.json", {"disabledMcpjsonServers": ["pathrule"]}, "disabled"),
        ("claude", ".claude.json", {"projects": {"ROOT": {"hasTrustDialogAccepted": False}}}, "not-trusted"),
        (
            "claude",
            ".claude.json",
            {"projects": {"ROOT": {}, "ROOT/..": {"hasTrustDialogAccepted": True}}},
            None,
        ),
        ("claude", ".claude.json", {"projects": ["ROOT"]}, None),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}, "disabled"),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"disabled": ["pathrule"]}}, "disabled"),
        (
            "gemini",
            ".gemini/trustedFolders.json",
            {"/": "TRUST_FOLDER", "ROOT": "DO_NOT_TRUST"},
            "not-trusted",
        ),
        ("gemini", ".gemini/trustedFolders.json", {"ROOT/src": "TRUST_PARENT"}, None),
        ("copilot", ".copilot/config.json", {"trustedFolders": ["ROOT-other"]}, "not-trusted"),
        ("copilot", ".copilot/config.json", {"trustedFolders": ["ROOT"]}, None),
        ("copilot", ".copilot/settings.json", {"disableAllHooks": True}, "disabled"),
    ],
)
def test_what_a_clients_own_files_show(repo, home, install, client, name, settings, kind):
    set_up(repo, client)
    install()
    Repo(home).write({name: "// Managed.\n" + json.dumps(settings).replace("ROOT", str(repo.root))})
    assert [each.partition(":")[0] for each in findings(repo)] == ["not-on-path", *filter(None, [kind])]


def test_codex_needs_the_project_trusted_and_each_hook_approved(repo, home, tmp_path, install):
    def shown(config, repo=repo):
        Repo(home).write({".codex/config.toml": config})
        return "".join(findings(repo)[1:])

    set_up(repo, "codex")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "worktree"))
    install()
    hooks = CODEX.project_files(repo.root)[0]
    trusted = f'[projects."{repo.root}"]\ntrust_level = "trusted"\n'
    needed = approvals_needed(repo.root, [(hooks, repo.read(hooks.path))])
    approved = trusted + "".join(f'[hooks.state."{key}"]\ntrusted_hash = "{now}"\n' for _, key, now in needed)
    assert f"{repo.root}/.codex/hooks.json:pre_tool_use:0:0" in approved
    assert "repository is not trusted" in shown('model = "x"')
    assert "/hooks" in shown(trusted)
    assert "/hooks" in shown(approved.replace("sha256:", "sha256:0", 1))
    assert shown(approved) == shown(approved, Repo(tmp_path / "worktree")) == ""
    assert shown(approved + "enabled = false\n").startswith("disabled")
    assert shown(approved + "[features]\nhooks = false\n").startswith("disabled")


def test_the_hash_of_an_approval_is_the_one_that_codex_lists():
    handler = {
        "type": "command",
        "command": "pathrule-hook codex 2>/dev/null || pathrule hook codex 2>/dev/null || true",
        "commandWindows": "another",
        "timeout": 30,
        "additionalContextLimit": 10000,
    }
    listed = "sha256:fc58837d1445287f5771b45f104cf2aedc98b8553684c02d1790456bb973ca40"
    assert approval_hash("PostToolUse", {"matcher": "Bash", "hooks": [handler]}) == listed


def test_a_hook_fault_here_is_a_finding_for_a_day(repo, tmp_path):
    set_up(repo)
    record_fault(ValueError("elsewhere"), "claude", str(tmp_path))
    for _ in range(2):
        record_fault(KeyError("here"), "claude", str(repo.root / "src"))
    with open(fault_files()[1], "a", encoding="utf-8") as log:
        log.write('{"at": "torn\n[]\n' + json.dumps({"at": time.time() - 3 * 86400, "error": "earlier"}))
    finds(repo, "hook-fault", "2 times", "KeyError: 'here'", "faults.jsonl")
    assert "earlier" in pathrule(repo.root, "doctor", "--json", code=1).json["notes"][0]["message"]


@pytest.mark.parametrize("has_stand_in", [True, False])
def test_an_unwritable_state_folder(repo, home, tmp_path, monkeypatch, has_stand_in):
    set_up(repo)
    (home / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "file"))
    monkeypatch.setenv("TMPDIR", str(tmp_path if has_stand_in else home / "file"))
    finds(repo, "unwritable", state_folder(), "XDG_STATE_HOME")


def test_without_git_it_says_what_is_not_covered(repo, install):
    set_up(repo)
    shutil.rmtree(repo.root / ".git")
    finds(repo, "no-git", "after shell commands", "`committed_only`", "`pathrule check`", "git init")
    install("true", git=False)
    finds(repo, "no-git", "git is not on PATH", "`committed_only`")


def test_a_hook_is_also_tried_with_a_here_document_if_its_client_may_use_one(repo, monkeypatch):
    monkeypatch.setitem(cursor._HANDLER, "command", "pathrule hook cursor; exit")
    set_up(repo, "cursor")
    finds(repo, "hook-failed", "no event arrived")
