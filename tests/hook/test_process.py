import hashlib
import json
import sys
import time
from pathlib import Path

import platformdirs
import pytest

from pathrule.activity.faults import fault_files
from pathrule.activity.log import append, log_files
from pathrule.base import places, stdlib
from pathrule.base.stamps import TICK_NS
from pathrule.hook.process import reply_to
from pathrule.index.refresh import fresh_cache
from tests.support.repo import PROTECT

CHEAP = {"zlib", "__future__", "_bisect", "_functools", "_json", "_sqlite3", "bisect", "fcntl", "select"}
CHEAP |= {"math", "math.integer", "_math_integer"}
HOT_PACKAGES = (
    "hook",
    "gates",
    "delivery",
    "activity",
    "search",
    "clients",
    "cache",
    "checks",
    "actions",
    "base",
)
LIST_IMPORTS = """
import os, sys
before = set(sys.modules)
from pathrule.hook.process import reply_to
reply_to(sys.stdin.buffer.read(), "claude", [])
print(*set(sys.modules) - before)
"""


@pytest.mark.parametrize(
    "fields",
    [
        {"hook_event_name": "SessionStart"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "why does a.py round money amounts?"},
        {"tool_name": "Read", "tool_input": {"file_path": "src/a.py"}},
        {"tool_name": "Write", "tool_input": {"file_path": "gen/a.py", "content": "x"}},
        {"tool_name": "Edit", "tool_input": {"file_path": "src/a.py", "old_string": "1", "new_string": "2"}},
        {"tool_name": "Bash", "tool_input": {"command": "cd src && pytest -q 2>&1 | tail -5"}},
    ],
    ids=lambda fields: fields.get("tool_name") or fields["hook_event_name"],
)
def test_a_hook_imports_only_the_runtime_and_cheap_modules(repo, fields):
    repo.write({"src/a.py": "x = 1\n"})
    repo.record("rule", "gen", "Money amounts are rounded.", paths=["gen"], **PROTECT)
    repo.record("rule", "text", checks=[{"forbid_text": r"legacy\w+"}, {"forbid_command": "npm install"}])
    time.sleep(3 * TICK_NS / 1e9)  # A file's time has to be past before the cache trusts it.
    fresh_cache(str(repo.root))
    payload = json.dumps(
        {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(repo.root), **fields}
    )
    source = str(Path(places.__file__).parents[2])
    program = f"import sys; sys.path.append({source!r}){LIST_IMPORTS}"
    imported = repo.run(sys.executable, "-I", "-S", "-c", program, stdin=payload).split()
    ours = tuple(f"pathrule.{package}" for package in HOT_PACKAGES)
    assert {name for name in imported if not name.startswith(ours)} - CHEAP == {"pathrule"}
    assert not any(name.endswith("installer") for name in imported)
    assert not Path(fault_files()[1]).exists()


@pytest.mark.parametrize("launcher", [("pathrule-hook",), ("pathrule", "hook")])
def test_both_launchers_answer_a_payload_with_a_byte_order_mark(repo, launcher):
    repo.record("rule", "gen", "Café", paths=["gén"], **PROTECT)
    call = {"tool_name": "Write", "tool_input": {"file_path": "gén/a"}, "cwd": str(repo.root)}
    payload = "\ufeff" + json.dumps({"hook_event_name": "PreToolUse", **call}, ensure_ascii=False)
    repo.env["LC_ALL"] = "C"
    output = repo.run(*launcher, "claude", stdin=payload)
    assert output.isascii() and "Café" in json.loads(output)["hookSpecificOutput"]["permissionDecisionReason"]


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b"{}", b"\xff\xfe", b"[" * 100_000, b'{"hook_event_name": 7}']
    + [
        json.dumps(
            {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given, "cwd": 1}
        ).encode()
        for tool in ("Bash", "Write", "Edit", None)
        for given in (None, [], {"command": 3, "file_path": "a\0b", "edits": [1]}, {"file_path": "x" * 9000})
    ],
    ids=lambda data: str(data[-60:]),
)
def test_bad_input_never_blocks(repo, monkeypatch, data):
    monkeypatch.chdir(repo.root)
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    reply = reply_to(data, "claude", [])
    assert reply.exit_code == 0 and "permissionDecision" not in json.loads(reply.stdout or "{}")


def test_an_unknown_client_never_blocks(repo):
    done = repo.call("pathrule-hook", "../nobody", stdin="{}")
    assert (done.returncode, done.stdout) == (0, "") and "no client is called" in done.stderr


def test_a_fault_is_told_and_kept_for_doctor():
    assert "pathrule doctor" in json.loads(reply_to(b"{", "claude", []).stdout)["systemMessage"]
    assert "JSONDecodeError" in json.loads(Path(fault_files()[1]).read_text("utf-8"))["error"]


def test_the_log_has_what_happened_but_no_text_of_the_users(repo, claude):
    repo.record("rule", "pnpm", enforcement="strict", checks=[{"forbid_command": "npm install"}])
    repo.record("rule", "careful", paths=["api"], priority="high")
    claude.prompt("ZQPROMPT")
    claude.plan("npm install ZQARGUMENT")
    claude.write("api/a.py", "ZQCONTENT")
    text = Path(log_files(fresh_cache(str(repo.root)).workspace_key)[1]).read_text("utf-8")
    events = [json.loads(line) for line in text.splitlines() if line]
    assert [(event["kind"], event["records"][0]["id"]) for event in events] == [
        ("denial", "pnpm"),
        ("delivery", "pnpm"),
        ("hold", "careful"),
        ("delivery", "careful"),
    ]
    assert "ZQ" not in text and {event["session"] for event in events} == {claude.fields["session_id"]}


def test_a_log_that_cannot_be_written_changes_no_verdict(repo, claude):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    Path(log_files(fresh_cache(str(repo.root)).workspace_key)[1]).mkdir(parents=True)
    assert claude.write("gen/a").decision == "deny"


def test_a_log_stays_bounded(tmp_path):
    files = (str(tmp_path / "log/older"), str(tmp_path / "log/current"))
    assert all(append(files, f"line {n}", limit=100) for n in range(100))
    text = "".join(file.read_text("utf-8") for file in (tmp_path / "log").iterdir())
    assert "line 99" in text and len(text) < 230


@pytest.mark.parametrize("chosen", [False, True])
def test_the_runtimes_folders_are_those_of_platformdirs(monkeypatch, tmp_path, chosen):
    for kind in ("CACHE", "STATE") if chosen else ():
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    assert places.cache_folder() == platformdirs.user_cache_dir("pathrule", appauthor=False)
    assert places.state_folder() == platformdirs.user_state_dir("pathrule", appauthor=False)


def test_the_shortcuts_agree_with_the_public_modules():
    assert stdlib.short_hash(b"text") == hashlib.sha256(b"text").hexdigest()[:12]
    value = {"a": [1, 2.5, None, True, False], 'é"\n': {"😀": "\ud83d"}}
    assert json.loads(stdlib.to_json(value)) == value == stdlib.from_json(json.dumps(value))
    with pytest.raises(ValueError, match="Extra data"):
        stdlib.from_json("{} {}")
