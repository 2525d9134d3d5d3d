"""A machine or a clone that is not as it should be. See also tests/index/test_refresh.py."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from pathrule.activity.log import log_files
from pathrule.index.refresh import fresh_cache
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")


@pytest.fixture(autouse=True)
def guarded(repo):
    repo.write({".pathrule/config.toml": 'format = 1\nworkspace_id = "w1"\n', "gen/a": "one\n"})
    repo.write({"run.sh": "echo more >> gen/a"})
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("rule", "careful", "ZQCAREFUL", paths=["api"], priority="high")
    repo.commit()


def without_room(repo, *command, stdin=""):
    """No file can take a byte, as on a full disk."""
    return repo.call("sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *command, stdin=stdin)


@posix_only
def test_on_a_full_disk_rules_hold_nothing_is_held_and_the_user_is_told_once(repo, claude):
    def write(path):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": path}}
        return json.loads(
            without_room(repo, "pathrule-hook", "claude", stdin=json.dumps(claude.fields | call)).stdout
        )

    first, second = write("gen/b"), write("api/b")
    assert first["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "cannot be written" in first["systemMessage"] and "systemMessage" not in second
    assert "ZQCAREFUL" in second["hookSpecificOutput"]["additionalContext"]
    assert "permissionDecision" not in second["hookSpecificOutput"]


@posix_only
def test_on_a_full_disk_a_write_is_refused_and_the_record_stays_whole(repo):
    done = without_room(repo, "pathrule", "edit", "careful", "--body", "Other")
    assert done.returncode == 2 and "careful.md" in done.stderr and "Traceback" not in done.stderr
    assert repo.git("status", "--porcelain") == ""


def test_a_damaged_log_and_session_cost_no_verdict_and_no_later_event(repo, claude, home):
    claude.write("gen/b")
    log = Path(log_files(fresh_cache(str(repo.root)).workspace_key)[1])
    for file in (log, *(home / ".local/state/pathrule/sessions").iterdir()):
        file.write_bytes(b'\xff\x00{"kind": "den')
    assert claude.write("gen/c").decision == "deny"
    assert "gen/c" in pathrule(repo.root, "log").out


def test_without_git_rules_hold_before_the_call_and_the_user_is_told_once(claude, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert claude.plan("rm gen/a").decision == "deny"
    assert ["git is not on PATH" in claude.plan("make").notice for _ in range(2)] == [True, False]


def test_a_shallow_clone_has_all_three_gates(repo):
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "../shallow")
    clone = Repo(repo.root.with_name("shallow"))
    assert Claude(clone).write("gen/a").decision == "deny"
    assert "breaks rule gen" in Claude(clone).bash("sh run.sh").context
    assert "gen/a" in pathrule(clone.root, "check", code=1).out


def test_a_moved_repository_keeps_its_personal_records_and_its_log(repo, claude):
    pathrule(repo.root, "add", "memory", "Mine", "--body", "ZQMINE", "--path", "web", "--layer", "personal")
    claude.write("gen/b")
    moved = Repo(Path(shutil.move(repo.root, repo.root.with_name("elsewhere"))))
    assert "ZQMINE" in Claude(moved).read("web/a").context
    assert "gen/b" in pathrule(moved.root, "log").out


def test_a_newer_format_is_announced_refuses_writes_and_is_left_untouched(repo, claude):
    repo.write({".pathrule/config.toml": "format = 2\n"})
    repo.commit()
    assert "Upgrade pathrule" in claude.start().notice
    for command in (["add", "memory", "New", "--body", "x"], ["remove", "careful"], ["init"], ["import"]):
        repo.write({"CLAUDE.md": "Run the tests.\n"})
        assert "Upgrade pathrule" in pathrule(repo.root, *command, code=2).err
    assert repo.git("status", "--porcelain") == "?? CLAUDE.md\n"
