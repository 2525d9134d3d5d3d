import json
import os
import subprocess
import sysconfig
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from pathrule.activity import log
from pathrule.activity.reading import Filter, Tail, list_activity, read_events, read_moment
from pathrule.base.errors import UserError
from tests.support.cli import pathrule


def files_of(workspace):
    return log.log_files(workspace.cache().workspace_key)


def test_the_hooks_lines_are_read_newest_first(workspace, repo, claude):
    repo.record("rule", "careful", paths=["db"], priority="high")
    claude.read("billing/pay.py")
    claude.subagent("a1").write("gen/api.ts")
    claude.write("db/1.sql")
    events = list(read_events(workspace))[::-1]
    verdicts = [(each.kind, each.agent, each.records[0].id) for each in events if each.kind != "delivery"]
    assert verdicts == [("denial", "a1", "gen"), ("hold", "", "careful")]
    first, (record,) = events[0], events[0].records
    assert (first.client, first.session, first.tool) == ("claude", claude.fields["session_id"], "Read")
    assert (record.id, record.why, record.form, record.size) == ("cents", "path", "full", first.size)


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (Filter(), "cba"),
        (Filter(kinds=["denial", "hold"]), "cb"),
        (Filter(record="DENIAL"), "a"),
        (Filter(record="Été"), "c"),
        (Filter(session="s1"), "ba"),
        (Filter(session="1"), ""),
        (Filter(agent="x"), "b"),
        (Filter(client="codex"), "c"),
        (Filter(since=datetime.fromtimestamp(20, UTC)), "cb"),
        (Filter(kinds=["denial"], client="codex"), ""),
    ],
)
def test_filters(workspace, wanted, expected):
    lines = [
        {"tool": "a", "at": 10, "kind": "delivery", "session": "s1a", "records": [{"id": "denial"}]},
        {"tool": "b", "at": 20, "kind": "denial", "session": "s1b", "agent": "x1"},
        {"tool": "c", "at": 30, "kind": "hold", "client": "codex", "records": [{"id": "été"}]},
    ]
    log.log(workspace.cache().workspace_key, lines)
    assert "".join(event.tool for event in read_events(workspace, wanted)) == expected


def test_torn_and_unknown_lines_are_skipped(workspace):
    whole = '{"kind":"hold","at":1,"newer field":1}'
    torn = [
        '{"kind":"denial","at":1,"reco',
        "\0\0\0",
        "[1]",
        '{"kind":"newer","at":1}',
        '{"kind":"hold","at":1e99}',
    ]
    for line in (whole, *torn, whole):
        log.append(files_of(workspace), line)
    with open(files_of(workspace)[1], "ab") as file:
        file.write(b'\xff\xfe\n{"kind":"ask"')
    assert [event.kind for event in read_events(workspace)] == ["hold", "hold"]


def test_pages_run_on_into_the_older_file(workspace):
    for n in range(5):
        log.append(files_of(workspace), json.dumps({"kind": "hold", "at": n + 1, "size": n}), limit=100)
    assert all(map(os.path.exists, files_of(workspace)))
    pages = [list_activity(workspace, Filter(), 3, offset) for offset in (0, 3)]
    assert [([each.size for each in page.events], page.next_offset) for page in pages] == [
        ([4, 3, 2], 3),
        ([1, 0], None),
    ]


@pytest.mark.parametrize("lines_between_reads", [1, 3, 5, 9])
def test_a_tail_gets_each_line_once_through_rotations(tmp_path, lines_between_reads):
    files = (str(tmp_path / "older"), str(tmp_path / "current"))
    tail, read, lines = Tail(files), [], [f"line {n:03}" for n in range(90)]
    for n, line in enumerate(lines):
        if n % lines_between_reads == 0:
            read += tail.new_lines()
        log.append(files, line, limit=100)
    assert read + tail.new_lines() == [line.encode() for line in lines]


def test_a_tail_waits_for_the_end_of_a_line(tmp_path):
    current = tmp_path / "current"
    tail = Tail((str(tmp_path / "older"), str(current)))
    current.write_bytes(b"one\ntw")
    assert tail.new_lines() == [b"one"]
    current.write_bytes(b"one\ntwo\n")
    assert tail.new_lines() == [b"two"]


def test_moments():
    assert abs(datetime.now(UTC) - read_moment("2h") - timedelta(hours=2)) < timedelta(minutes=5)
    assert read_moment("2026-03-01") == datetime(2026, 3, 1).astimezone()
    assert read_moment("2026-03-01T12:00+02:00") == datetime(2026, 3, 1, 10, tzinfo=UTC)
    for text in ("yesterday", "2y", "9" * 30 + "d", "-1h"):
        with pytest.raises(UserError, match="is not a time"):
            read_moment(text)


def test_the_log_holds_no_prompt_content_or_command_line(workspace, repo, claude):
    repo.record(
        "rule", "calm", enforcement="strict", checks=[{"forbid_command": "deploy"}, {"forbid_text": "ZQ"}]
    )
    claude.prompt("ZQPROMPT: why are amounts whole cents?")
    assert (
        claude.write("billing/a.py", "ZQCONTENT").decision == claude.plan("deploy ZQWORD").decision == "deny"
    )
    text = Path(files_of(workspace)[1]).read_text("utf-8")
    assert text.count('"denial"') == 2 and "ZQ" not in text


def test_a_log_that_cannot_be_written_changes_no_verdict(workspace, claude):
    os.makedirs(files_of(workspace)[1])
    heard = claude.write("gen/api.ts")
    assert (heard.decision, heard.notice) == ("deny", "")


def test_the_command_prints_a_line_an_event(workspace, repo, claude):
    assert pathrule(repo.root, "log").out == "Nothing is logged yet.\n"
    claude.read("billing/pay.py")
    claude.write("gen/\x1b[2J\n.ts")
    delivery, denial, *_ = pathrule(repo.root, "log").out.splitlines()
    assert f"claude {claude.fields['session_id'][:8]}  delivery  Read, " in delivery
    assert delivery.endswith("characters: cents (path)")
    assert denial.endswith("denial    Write: gen (protect, gen/\\x1b[2J .ts)")
    (event,) = pathrule(repo.root, "log", "--kind", "denial", "--since", "1h", "--json").json["events"]
    assert event["records"][0]["id"] == "gen" and event["at"].endswith("Z")
    assert "add --offset 1" in pathrule(repo.root, "log", "-n", "1").out
    assert pathrule(repo.root, "log", "--client", "codex").out == "No event matches.\n"
    assert "choose from delivery" in pathrule(repo.root, "log", "--kind", "denied", code=2).err


def test_the_command_follows(workspace, repo, claude):
    claude.write("gen/one.ts")
    command = [
        Path(sysconfig.get_path("scripts"), "pathrule"),
        "log",
        "--follow",
        "--json",
        "--kind",
        "denial",
    ]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE) as process:
        try:
            paths = (json.loads(line)["records"][0]["path"] for line in process.stdout)
            assert next(paths) == "gen/one.ts"
            claude.read("billing/pay.py")
            claude.write("gen/two.ts")
            assert next(paths) == "gen/two.ts"
        finally:
            process.kill()
