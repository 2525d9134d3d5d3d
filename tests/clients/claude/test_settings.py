import json

import pytest

from pathrule.hook.process import reply_to
from tests.support.claude import Claude
from tests.support.cli import pathrule


def as_plugin(repo):
    payload = {"hook_event_name": "SessionStart", "cwd": str(repo.root)}
    return reply_to(json.dumps(payload).encode(), "claude", ["--plugin"]).stdout


@pytest.mark.parametrize("moved", [False, True])
def test_user_level_settings_count_as_a_registration(repo, claude, monkeypatch, tmp_path, moved):
    if moved:
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "elsewhere"))
    repo.record("rule", "english", "ZQROOT")
    assert "ZQROOT" in as_plugin(repo)
    assert "pathrule init" in claude.start().notice
    pathrule(repo.root, "init", "--client", "claude", "--user")
    claude.fields["session_id"] = "next"
    assert (as_plugin(repo), claude.start().notice) == ("", "")


def test_init_is_not_suggested_in_a_repository_without_a_store(repo, claude):
    assert (as_plugin(repo), claude.start().notice) == ("", "")


def test_local_settings_from_an_earlier_version_are_pointed_out(repo, claude):
    pathrule(repo.root, "init", "--client", "claude")
    older = {"type": "command", "command": "pathrule-hook claude || pathrule hook claude || true"}
    repo.write({".claude/settings.local.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [older]}]}})})
    assert "runs twice" in Claude(repo).start().notice
    pathrule(repo.root, "init", "--client", "claude")
    assert not claude.start().notice
