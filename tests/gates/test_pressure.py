"""The gates at their limits: a verdict that a limit could change comes with a notice."""

import json
import sys
import time
import tracemalloc
from pathlib import Path

import pytest

from pathrule.base.places import state_folder
from pathrule.checks import searches, worker
from pathrule.gates import folders, judge
from pathrule.gates.after_command import copies, reporting, status
from pathrule.hook import process
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

API = "gen/api.ts"
LOG = "console.log(1)\n"


@pytest.fixture(autouse=True)
def guarded(repo):
    repo.write({API: "one\n", "app.ts": "one\n", ".gitignore": "*.sh\n*.log\n.env\nbuild/\n"})
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("rule", "no-log", enforcement="strict", checks=[{"forbid_text": r"console\.log\(.*"}])
    repo.commit()


@pytest.fixture
def script(repo, claude):
    def run(body):
        repo.write({"run.sh": body})
        return claude.bash("sh run.sh")

    return run


def stored(name):
    return [file for file in Path(state_folder(), name).rglob("*") if file.is_file() and file.name != "list"]


@pytest.mark.slow
def test_a_slow_rule_is_named_each_time_and_costs_neither_other_rules_nor_the_snapshot(
    repo, claude, monkeypatch
):
    monkeypatch.setattr(process, "TIME_BUDGET", 2)
    monkeypatch.setattr(judge, "_FAIR_SECONDS", 0.1)
    repo.record("rule", "a-slow", enforcement="strict", checks=[{"forbid_text": r"(?i)\w*password\s*="}])
    repo.write({f"data/{n}.json": "1 " + "ab" * 1000 for n in range(400)} | {"run.sh": f"rm {API}"})
    assert "breaks rule gen" in claude.plan(f"rm {API}; sed -i s/1/2/ data/*").reason
    assert "breaks rule no-log" in claude.plan(f"sed -i s/1/2/ data/*; echo '{LOG}' > z.ts").reason
    assert "rule a-slow was not checked on data/" in claude.plan("sed -i s/1/2/ data/*").notice
    heard = claude.bash("sed -i s/1/2/ data/*; sh run.sh")
    assert "breaks rule gen" in heard.context and "rule a-slow was not checked" in heard.notice


def test_with_no_time_left_a_protected_write_is_still_denied(claude, monkeypatch):
    monkeypatch.setattr(process, "TIME_BUDGET", 0)
    assert claude.write(API).decision == "deny"


@pytest.mark.slow
@pytest.mark.parametrize("gate", ["before", "after", "diff", "staged"])
def test_memory_does_not_grow_with_the_bytes_changed(repo, claude, gate):
    texts = {f"data/{n}.txt": f"{n} {'some text ' * 10}\n" * 9_000 for n in range(45)}
    repo.write(texts | {f"data/{n}.png": b"\0" + bytes([n]) * 9_000_000 for n in range(2)})
    repo.commit()
    line = f"sed -i s/some/any/ data/*; echo '{LOG}' >> data/9.txt"
    repo.write({"run.sh": line + "; git add -A"})
    if gate in ("diff", "staged"):
        repo.run("sh", "run.sh")
        pathrule(repo.root, "list")
    tracemalloc.start()
    try:
        if gate in ("diff", "staged"):
            text = pathrule(repo.root, "check", *["--staged"] * (gate == "staged"), code=1).out
        else:
            text = claude.bash(line if gate == "before" else "sh run.sh").text
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "data/9.txt:9001" in text and peak < 40_000_000


def test_a_protected_write_is_judged_before_the_rest_and_what_is_left_is_named(repo, script, monkeypatch):
    repo.write({f"a/{n}.ts": "one\n" for n in range(30)})
    repo.commit()
    monkeypatch.setattr(reporting, "_AT_A_TIME", 10)
    monkeypatch.setattr(judge.Judge, "has_time", lambda self: False)
    heard = script(f"sed -i s/one/two/ a/*.ts {API}")
    assert "breaks rule gen" in heard.context and "no-log was not checked on" in heard.notice
    assert "and 28 more" in heard.notice


def test_many_uncommitted_files_hide_nothing_and_raise_no_alarm(repo, script):
    repo.write({f"a/{n}.ts": "new\n" for n in range(600)} | {"z.ts": "mine\n", API: "mine\n"})
    assert script(f"touch {API}").text == ""
    assert "z.ts:2 breaks rule no-log" in script(f"echo '{LOG}' >> z.ts").context


def test_without_room_for_a_copy_a_file_is_still_compared_or_named(repo, script, monkeypatch):
    monkeypatch.setattr(copies, "ROOM_BYTES", 0)
    repo.write({"app.ts": "mine\n", API: "mine\n"})
    heard = script(f"touch {API}; echo fine >> app.ts")
    assert (heard.text, heard.notice, stored("copies")) == ("", "", [])
    heard = script(f"echo ours > {API}; echo '{LOG}' >> app.ts")
    assert "breaks rule gen" in heard.context and "no-log was not checked on app.ts" in heard.notice


def test_a_file_too_large_to_judge_is_named_each_time(repo, claude, script):
    for _ in range(2):
        assert (
            "no-log was not checked on big.ts: too large" in script("yes | head -c 9000000 >> big.ts").notice
        )
    assert "big.ts: too large" in json.loads(pathrule(repo.root, "check", "--json").out)["notices"][0]
    repo.write({"big.ts": "word\n" * 7_000_000})
    assert "big.ts: too large" in claude.edit("big.ts", "word", "other").notice
    assert script("rm big.ts; head -c 9000000 /dev/zero > film.mp4").notice == ""


def test_copies_do_not_pile_up_and_a_reported_one_stays(repo, script):
    repo.write({API: "ZQMINE\n", "notes.txt": "word\n" * 500_000, "dev.db": b"\0" * 1_000_000})
    kept = Path(script(f"echo more >> {API}").context.rpartition("kept at ")[2])
    for _ in range(5):
        script("echo more >> notes.txt; echo more >> dev.db")
    assert sum(file.stat().st_size for file in stored("copies")) < 5_500_000
    assert not any(file.name.endswith("dev.db") for file in stored("copies"))
    assert kept.read_text("utf-8") == "ZQMINE\n"


def test_reported_copies_have_a_cap(repo, script, monkeypatch):
    monkeypatch.setattr(reporting, "KEPT_BYTES", 25_000)
    for n in range(4):
        repo.write({f"gen/{n}": "x" * 10_000})
        kept = Path(script(f"rm gen/{n}").context.rpartition("kept at ")[2])
    assert len(stored("kept")) == 2 and kept.exists()


def test_ignored_files_are_left_alone_unless_a_rule_is_for_them(repo, script):
    repo.write({".env": "KEY=made-up\n", "test.log": "\n"})
    assert script(f"echo '{LOG}' | tee -a .env test.log").text == "" and stored("copies") == []
    repo.record("rule", "logs", paths=["*.log"], enforcement="strict", checks=[{"forbid_text": "KEY"}])
    text = script(f"echo 'KEY {LOG}' >> test.log").text
    assert "breaks rule logs" in text and "no-log" not in text


def test_only_the_search_of_an_ignored_folder_has_a_limit(repo, script, monkeypatch):
    monkeypatch.setattr(status, "_MOST_SEARCHED", 5)
    repo.write({f"gen/build/{n}": "" for n in range(10)})
    assert "gen/build/9 breaks" in script("echo x > gen/build/9").context
    repo.record("rule", "keys", paths=["*.pem"], **PROTECT)
    assert all("rule keys was checked on only a part" in script("true").notice for _ in range(2))


def test_a_folder_is_judged_by_path_to_its_last_file(repo, claude, monkeypatch):
    monkeypatch.setattr(folders, "_MOST_TEXTS_A_RULE", 2)
    repo.record(
        "rule",
        "db",
        paths=["db"],
        enforcement="strict",
        checks=[{"protect": ["delete"], "committed_only": True}],
    )
    repo.write({"db/z.sql": ""})
    repo.commit()
    repo.write({f"{folder}/{n}.sql": "" for n in range(5) for folder in ("db", "lib")})
    assert "db/z.sql breaks" in claude.plan("rm -r db").reason
    assert claude.plan("mv lib moved").notice == ""
    assert "no-log was not checked on copy/" in claude.plan("cp -r lib copy").notice


@pytest.mark.parametrize("new_name", ["{n}/index.ts", "renamed{n}.ts"])
def test_a_large_move_adds_no_text_and_hides_none(repo, script, new_name):
    common = "import './old'\n" + "".join(f"shared({line})\n" for line in range(20))
    old = {n: common + f"own({n})\n" * 2 + (f"console.log({n})\n" if n % 3 else "") for n in range(150)}
    repo.write({f"old/{n}/index.ts": text for n, text in old.items()})
    repo.commit()
    new = {new_name.format(n=n): text.replace("old", "new") for n, text in old.items()}
    new[new_name.format(n=70)] += LOG
    repo.write({f"../new/{name}": text for name, text in new.items()})
    text = script("rm -r old; mv ../new .").context
    assert (
        f"new/{new_name.format(n=70)}:25 breaks" in text and "more)" not in text and text.count("new/") == 1
    )


def test_a_reformatted_match_is_not_new(repo, claude):
    repo.write({"app.ts": "console.log( 'a' )\n"})
    assert claude.write("app.ts", '  console.log("a");\n').decision == ""
    assert claude.write("app.ts", 'console.log("b");\n').decision == "deny"


def test_a_byte_order_mark_is_not_text(repo, claude):
    repo.record(
        "rule",
        "head",
        enforcement="strict",
        checks=[{"require_text": "^// Licence"}, {"forbid_text": "^bad"}],
    )
    assert claude.write("a.cs", "\ufeff// Licence\n").decision == ""
    assert claude.write("a.cs", "\ufeffbad\n// Licence\n").decision == "deny"


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_full_disk_is_named_for_each_command(repo, claude):
    call = claude.fields | {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
    }
    for _ in range(2):
        output = repo.run("sh", "-c", "ulimit -f 0; exec pathrule-hook claude", stdin=json.dumps(call))
        assert "will not be checked" in output and "disk full" in output


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs signals and fork")
def test_a_pattern_that_has_to_wait_for_the_processor_is_not_skipped(repo, claude, monkeypatch):
    def fork_with_a_pause(serve):
        def paused(questions, answers):
            searches.QUESTIONS["gained"] = lambda *given: time.sleep(1.2) or searches.gained(*given)
            serve(questions, answers)

        return fork(paused)

    fork = worker._fork
    monkeypatch.setattr(worker, "_fork", fork_with_a_pause)
    monkeypatch.setattr(worker, "_must_spawn", lambda: False)
    assert claude.write("app.ts", LOG).decision == "deny"
