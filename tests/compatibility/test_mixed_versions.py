"""A team upgrades one machine at a time, so 0.1.0 and this version work in each other's repositories.

The real 0.1.0 is taken from git's history, and runs on this environment's libraries.
"""

import compileall
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pathrule.clients.registry import client_names
from tests.support.cli import pathrule
from tests.support.records import CONFIG

RELEASE = "45e8649"
LAUNCHER = "#!{python}\nimport sys\nsys.path.insert(0, {folder!r})\nfrom pathrule.__main__ import *\n{call}\n"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="it runs the hook lines in sh")]


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    """A PATH on which `pathrule` is 0.1.0."""
    folder = tmp_path_factory.mktemp("earlier")
    archive = ["git", "archive", "-o", folder / "source.zip", RELEASE, "pathrule"]
    if subprocess.run(archive, cwd=Path(__file__).parents[2], capture_output=True).returncode:
        pytest.skip(f"this copy lacks commit {RELEASE}")
    with zipfile.ZipFile(folder / "source.zip") as source:
        source.extractall(folder)
    compileall.compile_dir(folder, quiet=1)
    (programs := folder / "bin").mkdir()
    for name, call in {"pathrule": "main()", "pathrule-hook": "hook(sys.argv[1:])"}.items():
        text = LAUNCHER.format(python=sys.executable, folder=str(folder), call=call)
        (programs / name).write_text(text, "utf-8")
        (programs / name).chmod(0o755)
    return os.pathsep.join([str(programs), os.defpath])


def fire(repo, event, **fields):
    """Run the line that is registered for Claude Code's event, and return what it prints."""
    [group] = json.loads(repo.read(".claude/settings.json"))["hooks"][event]
    payload = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": str(repo.root), **fields})
    return repo.run("sh", "-c", group["hooks"][0]["command"], stdin=payload)


def shell(repo, command, event="PreToolUse"):
    return fire(repo, event, tool_name="Bash", tool_use_id="t", tool_input={"command": command})


def test_what_the_earlier_version_set_up_works_unchanged(repo, earlier):
    ours, repo.env["PATH"] = repo.env["PATH"], earlier
    assert repo.run("pathrule", "--version") == "pathrule 0.1.0\n"
    repo.run("pathrule", "init", "--client", "claude", "--client", "codex")
    repo.run("pathrule", "pack", "add", "lock-files", "--yes")
    repo.record("memory", "cents", "Amounts are in cents.", paths=["billing"])
    repo.commit()
    fire(repo, "SessionStart", source="startup")  # The upgrade comes in the middle of a session.

    repo.env["PATH"] = ours
    assert "in cents" in fire(repo, "UserPromptSubmit", prompt="look at billing/pay.py")
    assert "breaks rule" in shell(repo, "echo x > uv.lock")
    assert "breaks rule" not in shell(repo, "./unknown")
    repo.write({"uv.lock": "x"})
    assert "uv.lock" in shell(repo, "./unknown", "PostToolUse")
    assert fire(repo, "PostToolBatch", tool_calls=[]) == ""
    [codex] = json.loads(repo.read(".codex/hooks.json"))["hooks"]["PreToolUse"]
    call = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "echo > yarn.lock"},
    }
    assert "breaks rule" in repo.run("sh", "-c", codex["hooks"][0]["command"], stdin=json.dumps(call))
    assert pathrule(repo.root, "list", "--json").json["notices"] == []
    assert repo.git("status", "--porcelain") == "?? uv.lock\n"


def test_the_doctor_finds_no_fault_in_the_earlier_hooks_until_they_are_edited_or_too_few(repo, earlier):
    def outdated(kind):
        report = json.loads(repo.call("pathrule", "doctor", "--json").stdout)
        return {each["client"] for each in report[kind] if each["kind"] == "outdated"}

    with_hooks = client_names("profile")
    ours, repo.env["PATH"] = repo.env["PATH"], earlier
    for scope in ([], ["--user"]):
        repo.run("pathrule", "init", *scope, *(f"--client={name}" for name in with_hooks))
    repo.env["PATH"] = ours
    assert outdated("notes") == set(with_hooks) and outdated("findings") == set()
    repo.write({".codex/hooks.json": repo.read(".codex/hooks.json").replace("30", "1")})
    assert outdated("findings") == {"codex"}
    repo.record("rule", "tests", checks=[{"require_run": "pytest"}])
    assert outdated("findings") >= {"claude", "codex", "gemini"}


def test_init_removes_the_second_set_of_hooks_that_the_earlier_init_adds(repo, earlier):
    pathrule(repo.root, "init", "--client", "claude")
    settings = repo.read(".claude/settings.json")
    repo.env["PATH"] = earlier
    repo.run("pathrule", "init", "--client", "claude")
    assert repo.read(".claude/settings.json") != settings
    pathrule(repo.root, "init", "--client", "claude")
    assert repo.read(".claude/settings.json") == settings


def test_the_earlier_version_enforces_its_own_checks_beside_new_ones(repo, earlier):
    repo.write({name: f'{text}requires = "0.2"\n' for name, text in CONFIG.items()})
    pathrule(repo.root, "init", "--client", "claude")
    for pack in ("git-safety", "secrets"):
        pathrule(repo.root, "pack", "add", pack, "--yes")
    checks = [
        {"require_run": "pnpm test", "before": ["stop", "git commit"]},
        {"require_change": "CHANGELOG.md"},
        {"require_read": "CONTRIBUTING.md"},
        {"forbid_message": "wip", "in": ["commit"]},
        {"require_message": "feat"},
        {"forbid_syntax": "console.log($$$)"},
        {"max_lines": 1},
        {"require_name": "^z"},
        {"forbid_command": "pytest", "unless_command": "uv run pytest"},
        {"forbid_command": "git commit", "branch": "release"},
        {"forbid_text": "debugger"},
        {"forbid_command": "npm install"},
    ]
    examples = {"breaks": [{"steps": [{"path": "z.ts", "content": "x"}, "stop"]}]}
    repo.record("rule", "mixed", enforcement="strict", checks=checks, examples=examples)
    repo.write({"AGENTS.md": "Never run `yarn add`.\n"})
    [draft] = pathrule(repo.root, "enforce", "--json").json["drafts"]
    pathrule(repo.root, "edit", draft["id"], "--status", "stable", "--strict")
    pathrule(repo.root, "waive", "mixed", "elsewhere")
    repo.commit()

    repo.env["PATH"] = earlier
    assert "require_run" in json.loads(fire(repo, "SessionStart", source="startup"))["systemMessage"]
    for command in ("npm install", "echo debugger > a.ts", "yarn add x", "git push --force", "cat .env"):
        assert "breaks rule" in shell(repo, command), command
    for command in ("uv run pytest", "git commit -m wip", "echo 'console.log(1)' > a.ts"):
        assert "breaks rule" not in shell(repo, command), command
    assert "block" not in fire(repo, "Stop", stop_hook_active=False)
    repo.write({"a.ts": "debugger\n"})
    assert repo.call("pathrule", "check").returncode == 1
    assert json.loads(repo.run("pathrule", "log", "--json"))["events"]
