import json
import os
import shutil
import sysconfig
from pathlib import Path

import pytest

import pathrule
from pathrule.clients.claude.installer import hooks
from pathrule.clients.entries import Servers, usual_entry
from pathrule.clients.hook_command import NOT_ON_PATH
from tests.support import cli
from tests.support.repo import PROTECT

CHECKOUT = Path(__file__).parents[3]


def run_handler(repo, event):
    payload = {"session_id": "s", "cwd": str(repo.root), "hook_event_name": event, "source": "startup"}
    return repo.call("sh", "-c", hooks().events[event]["hooks"][0]["command"], stdin=json.dumps(payload))


def test_the_plugin_declares_what_init_does():
    handlers = json.loads((CHECKOUT / "hooks/hooks.json").read_bytes())
    manifest = json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_bytes())
    assert handlers == {"hooks": {event: [group] for event, group in hooks("--plugin").events.items()}}
    assert manifest["mcpServers"] == {"pathrule": usual_entry(Servers().own)}
    assert manifest["version"] == pathrule.__version__


@pytest.mark.parametrize("event", hooks().events)
def test_without_pathrule_every_handler_succeeds_and_only_the_first_speaks(repo, event):
    repo.env["PATH"] = os.defpath
    done = run_handler(repo, event)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout or "{}") == (
        {"systemMessage": NOT_ON_PATH} if event == "SessionStart" else {}
    )


def test_where_the_quick_launcher_cannot_start_the_main_command_answers(repo, tmp_path):
    repo.record("rule", "english", "Comments are in English.")
    cli.pathrule(repo.root, "init", "--client", "claude")
    shutil.copy(Path(sysconfig.get_path("scripts"), "pathrule"), tmp_path)
    (tmp_path / "pathrule-hook").write_text("#!/my env/bin/python\n", "utf-8")
    (tmp_path / "pathrule-hook").chmod(0o755)
    repo.env["PATH"] = os.pathsep.join([str(tmp_path), os.defpath])
    done = run_handler(repo, "SessionStart")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Comments are in English." in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_an_older_line_still_denies_and_init_brings_it_up_to_date(repo):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    line = "pathrule-hook claude 2>/dev/null || pathrule hook claude 2>/dev/null || true"
    older = {"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"type": "command", "command": line}]}]}}
    repo.write({".claude/settings.json": json.dumps(older)})
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "gen/a"}}
    assert "breaks rule gen" in repo.run("sh", "-c", line, stdin=json.dumps(payload))
    cli.pathrule(repo.root, "init", "--client", "claude")
    assert json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"] == [
        hooks().events["PreToolUse"]
    ]
