"""What was released keeps working. The expectations here are never loosened."""

import json

import pytest

from tests.compatibility.stored import FORMAT_1, lay_out
from tests.compatibility.surface import promised, surface
from tests.support.cli import pathrule
from tests.support.repo import Repo


@pytest.fixture
def stored(repo, home):
    lay_out(repo, home)
    return repo


def exported(repo, *options):
    return {
        each["id"]: each for each in map(json.loads, pathrule(repo.root, "export", *options).out.splitlines())
    }


def assert_holds_the_release(records):
    """Later releases may add keys."""
    for line in (FORMAT_1 / "export.jsonl").read_text("utf-8").splitlines():
        released = json.loads(line)
        assert {key: records[released["id"]][key] for key in released} == released


@pytest.mark.slow
def test_nothing_promised_is_gone_and_all_that_is_offered_is_promised(repo, home):
    offered = surface(repo, home)
    assert sorted(promised() - offered) == []
    assert sorted(offered - promised()) == [], "run python -m tests.compatibility.surface"


def test_each_command_that_prints_json_has_promised_keys():
    names = promised()
    commands = {name[len("pathrule ") : -len(" --json")] for name in names if name.endswith(" --json")}
    assert commands == {name[len("json of ") :].partition(":")[0] for name in names if "json of " in name}


def test_every_record_opens_whole_and_no_file_changes(stored):
    assert_holds_the_release(exported(stored, "--personal"))
    assert pathrule(stored.root, "list", "--json").json["notices"] == []
    assert stored.git("status", "--porcelain") == ""


def test_an_export_imports_whole(tmp_path):
    fresh = Repo.make(tmp_path / "fresh")
    pathrule(fresh.root, "init", "--client", "claude")
    pathrule(fresh.root, "import", FORMAT_1 / "export.jsonl")
    assert_holds_the_release(exported(fresh, "--personal"))


def test_the_registered_hook_command_still_denies(stored):
    (group,) = json.loads(stored.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm gen/api.ts"}}
    assert "breaks rule generated" in stored.run(
        "sh", "-c", group["hooks"][0]["command"], stdin=json.dumps(call)
    )


def test_the_log_and_the_checkpoint_open(stored, claude):
    events = pathrule(stored.root, "log", "--json", "--limit", "100").json["events"]
    (log,) = FORMAT_1.glob("state/activity/*/log.jsonl")
    assert len(events) == len([line for line in log.read_text("utf-8").splitlines() if line])
    assert {event["kind"] for event in events} >= {"delivery", "denial", "hold", "report", "write", "note"}
    assert "Added refunds" in claude.start().context


def test_the_trash_a_pack_an_import_and_a_dismissal_are_still_known(stored):
    assert "Was removed" in pathrule(stored.root, "restore", "removed", "--json").json["title"]
    assert "git-safety" in [
        each["name"] for each in pathrule(stored.root, "pack", "list", "--json").json["installed"]
    ]
    assert pathrule(stored.root, "review", "--dismissed", "--json").json["findings"] != []
    before = exported(stored)
    pathrule(stored.root, "import")
    assert exported(stored) == before
