import shlex
import time

import pytest

from pathrule.base.places import waivers_file
from pathrule.gates.exceptions.lines import comments_in
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

ALLOW = "// pathrule-allow: no-log the CLI prints here"
LOG = "console.log(1)"


@pytest.fixture(autouse=True)
def rules(repo):
    repo.record("rule", "no-log", enforcement="strict", checks=[{"forbid_text": r"console\.log\("}])
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.write({"old.ts": f"{ALLOW}\n{LOG}\n"})
    repo.commit()


def logged(repo, kind):
    events = pathrule(repo.root, "log", "--kind", kind, "--json").json["events"]
    return [
        (each["id"], each["why"] or each["action"], each["path"])
        for event in reversed(events)
        for each in event["records"]
    ]


def reviewed(repo, kind):
    return pathrule(repo.root, "review", "--kind", kind, "--json", code=None).json


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("x = 1  # noqa  # pathrule-allow: a why not", [("a", "why not", 1)]),
        ("  -- pathrule-allow: a,b: why\nx", [("a", "why", 2), ("b", "why", 2)]),
        ("# pathrule-allow: a one\n# pathrule-allow: b two\nx", [("a", "one", 3), ("b", "two", 3)]),
        ('<!-- pathrule-allow: "my rule" - why -->', [("my rule", "why", 2)]),
        ("{/* pathrule-allow: a */}", [("a", "", 2)]),
        ('fn f<\'a>(s: &str) { g("#") } // pathrule-allow: a why', [("a", "why", 1)]),
        ('log("see // pathrule-allow: a why")', []),
        ("log('# pathrule-allow: a why')", []),
        ("Write pathrule-allow: a why", []),
    ],
)
def test_comments_are_read_in_any_language(text, found):
    assert [(each.rule_id, each.reason, each.target) for each in comments_in(text)] == found


@pytest.mark.parametrize(
    ("path", "text", "decision"),
    [
        ("a.ts", f"{LOG} {ALLOW}\n", "ask"),
        ("a.ts", f"{ALLOW}\n", "ask"),
        ("a.ts", f"{LOG} {ALLOW}\n{LOG}\n", "deny"),
        ("a.ts", f"{LOG} // pathrule-allow: no-log\n", "deny"),
        ("a.ts", f"{LOG} // pathrule-allow: gen another rule\n", "deny"),
        ("old.ts", f"import x\n  {ALLOW}\n  console.log(2)\n", ""),
        ("old.ts", f"{LOG}\n{ALLOW}\n{LOG}\n", "deny"),
    ],
)
def test_an_agent_is_asked_about_each_new_exception(claude, path, text, decision):
    assert claude.write(path, text).decision == decision


def test_a_comment_cannot_be_handed_on_to_a_new_match(repo, claude):
    repo.record("rule", "no-log", enforcement="strict", checks=[{"forbid_text": r"console\.log.*"}])
    assert claude.write("old.ts", f"{ALLOW}\nconsole.log(2)\n{LOG}\n").decision == "ask"
    assert claude.write("old.ts", f"{ALLOW}\nconsole.log(2)\n").decision == ""


def test_the_shell_is_asked_once_and_a_script_is_reported(repo, claude):
    line = f"echo '{LOG} {ALLOW}' >> a.ts; sh -c true; make --version"
    assert "the CLI prints here" in claude.plan(line).reason
    assert "breaks rule" not in claude.bash(line, approve=True).text
    assert ("no-log", "comment", "a.ts") in logged(repo, "exception")
    repo.write({"add.py": f"open('b.ts', 'w').write('console' + '.log(1) /' + {ALLOW[1:]!r})"})
    assert "Excepting b.ts:1 from the enforced rule no-log" in claude.bash("python add.py").text


def test_check_lists_new_comments_and_review_the_idle_ones(repo):
    repo.record("rule", "small", paths=["big.py"], enforcement="ask", checks=[{"max_lines": 1}])
    many = f"{LOG} {ALLOW}\n" * 60
    repo.write({"a.ts": many, "big.py": "# pathrule-allow: small a table\n1\n", "idle.ts": f"{ALLOW}\nx\n"})
    repo.write({"typo.ts": "// pathrule-allow: nolog why\n"})
    out = pathrule(repo.root, "check").out
    assert "Waived small by comment (big.py:1): a table" in out and "idle.ts:1" in out and "old.ts" not in out
    found = reviewed(repo, "idle-exception")
    assert [each["evidence"] for each in found["findings"]] == [
        "The pathrule-allow comment at idle.ts:1 spares nothing."
    ]
    assert "typo.ts:1 names nolog" in found["notices"][0]
    repo.write({"a.ts": many + LOG})
    assert "a.ts:61: error" in pathrule(repo.root, "check", code=1).out


def test_a_waiver_holds_for_its_path_and_time_but_not_in_ci(repo, claude, monkeypatch):
    assert "`pathrule waive gen`" in claude.write("gen/a.ts").reason
    pathrule(repo.root, "waive", "GEN", "gen/a.ts", "--for", "1h30m", "--reason", "it is down")
    assert [claude.write(path).decision for path in ("gen/a.ts", "gen/b.ts")] == ["", "deny"]
    assert claude.write("gen/a.ts", LOG).decision == "deny"
    repo.write({"gen/a.ts": "1\n"})
    assert "Waived gen by pathrule waive (gen/a.ts): it is down" in pathrule(repo.root, "check").out
    assert "add a Pathrule-Waive trailer" in pathrule(repo.root, "check", "--base", "main", code=1).err
    found = reviewed(repo, "waived")
    assert (found["total"], found["failing"]) == (1, 0)
    assert logged(repo, "exception") == [("gen", "pathrule waive", "gen/a.ts")] * 2
    later = time.time() + 5401
    monkeypatch.setattr(time, "time", lambda: later)
    assert claude.write("gen/a.ts").decision == "deny"


def test_a_waiver_is_listed_and_ended(repo, claude):
    pathrule(repo.root, "waive", "gen")
    pathrule(repo.root, "waive", "no-log")
    assert "gen is waived everywhere until" in pathrule(repo.root, "waive").out
    pathrule(repo.root, "waive", "--end", "gen")
    assert [claude.write(path, LOG).decision for path in ("gen/a.ts", "a.ts")] == ["deny", ""]
    assert "No rule is waived" in pathrule(repo.root, "waive", "--end").out
    assert [each[1] for each in logged(repo, "waiver")] == ["granted for 1h"] * 2 + ["ended"] * 2


@pytest.mark.parametrize(
    "words",
    [
        "nothing",
        "gen --for 0m",
        "gen --for 5",
        "gen --for 99w",
        "gen ../x",
        "gen --reason --end",
        "gen --end",
    ],
)
def test_a_bad_waiver_is_refused(repo, words):
    pathrule(repo.root, "waive", *words.split(), code=2)
    assert pathrule(repo.root, "waive", "--json").json["waivers"] == []


@pytest.mark.parametrize("text", ["[1]", "{", '[{"rule": "gen"}]'])
def test_a_damaged_file_of_waivers_lifts_nothing(repo, claude, text):
    pathrule(repo.root, "waive", "gen")
    repo.write({waivers_file(str(repo.root)): text})
    assert claude.write("gen/a.ts").decision == "deny"


def test_an_agent_is_asked_before_it_waives(repo, claude):
    file = waivers_file(str(repo.root))
    wanted = {
        "pathrule waive --for 2h gen gen/a.ts": "ask",
        "python -m pathrule waive gen": "ask",
        'pathrule waive "$(./pick)"': "ask",
        "pathrule check --waive gen@gen/a.ts": "ask",
        "git commit -m x --trailer 'Pathrule-Waive: gen@gen why'": "ask",
        f"echo [] > {shlex.quote(file)}": "ask",
        "pathrule waive": "",
        "pathrule waive --end gen": "",
    }
    assert {line: claude.plan(line).decision for line in wanted} == wanted
    assert claude.before("Write", file_path=file, content="[]").decision == "ask"


@pytest.mark.slow
def test_a_script_that_waives_is_reported(repo, claude):
    assert "breaks rule" not in claude.bash("pathrule waive no-log", approve=True).text
    repo.write({"go.py": "import os\nos.system('pathrule waive gen')"})
    assert "Waiving the enforced rule gen" in claude.bash("python go.py").text


def test_a_path_waiver_is_not_enough_for_what_other_files_owe(repo):
    repo.record("rule", "log", paths=["src"], enforcement="strict", checks=[{"require_change": "NEWS"}])
    repo.write({"src/a": "1", "src/b": "1"})
    pathrule(repo.root, "check", "--waive", "log@src/a", code=1)
    pathrule(repo.root, "check", "--waive", "log@src/a", "--waive", "log@src/b")
    pathrule(repo.root, "waive", "log", "src/a")
    pathrule(repo.root, "check", code=1)
    pathrule(repo.root, "waive", "log", "src/b")
    pathrule(repo.root, "check")


def test_a_change_is_waived_for_one_path(repo):
    repo.git("checkout", "-qb", "topic")
    repo.write({"gen/@x/a b.ts": "1\n", "gen/b.ts": "1\n"})
    repo.commit('Fix\n\nPathrule-Waive: "gen@gen/@x/a b.ts" by hand\nPathrule-Waive: gen@')
    result = pathrule(repo.root, "check", "--base", "main", "--json", code=1).json
    assert [each["path"] for each in result["findings"]] == ["gen/b.ts"] and "void" in result["notices"][-1]
    pathrule(repo.root, "check", "--base", "main", "--waive", "gen@gen/")
    assert ("gen", "--waive", "gen/b.ts") in logged(repo, "exception")
    for flag in ("gen@", "gen@../x", "other@gen"):
        pathrule(repo.root, "check", "--waive", flag, code=2)
