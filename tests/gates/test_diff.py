import json
import tracemalloc

import pytest

from pathrule.gates.diff.checking import check_diff
from tests.support.cli import pathrule
from tests.support.records import workspace_of
from tests.support.repo import PROTECT

API = "gen/api.ts"


@pytest.fixture(autouse=True)
def topic(repo):
    repo.write({API: "one\n", "web/old.ts": "let a\ndebugger\nlet b\n"})
    repo.record("rule", "gen", "Run the generator.", title="Generated", paths=["gen"], **PROTECT)
    repo.record("rule", "web", paths=["web"], enforcement="ask", checks=[{"forbid_text": r"debug+er"}])
    repo.commit()
    repo.git("checkout", "-qb", "topic")


def found(repo, *options):
    outcome = pathrule(repo.root, "check", "--json", *options, code=None)
    assert outcome.code == (0 if outcome.json["passed"] else 1)
    return [(each["rule"], each["path"], each["line"]) for each in outcome.json["findings"]]


def test_each_mode_judges_its_own_diff(repo):
    broken = [("gen", API, None)]
    modes = ([], ["--staged"], ["--base", "main"])
    assert [found(repo, *mode) for mode in modes] == [[], [], []]
    repo.write({API: "two\n"})
    assert [found(repo, *mode) for mode in modes] == [broken, [], broken]
    repo.git("add", "-A")
    repo.write({API: "one\n"})
    assert [found(repo, *mode) for mode in modes] == [[], broken, []]
    repo.write({API: "two\n"})
    repo.commit()
    assert [found(repo, *mode) for mode in modes] == [[], [], broken]


def test_only_new_matches_count_with_their_lines_also_through_a_rename(repo):
    (repo.root / "web/old.ts").unlink()
    repo.write({"web/moved.ts": "let a\ndebugger\nlet b\n  debugger\n", "web/né w.ts": "\n\ndebugger\n"})
    assert found(repo) == [("web", "web/moved.ts", 4), ("web", "web/né w.ts", 3)]


def test_what_the_base_did_since_is_not_the_branchs_doing_even_in_a_merge(repo):
    repo.commit("own")
    repo.git("checkout", "-q", "main")
    repo.write({API: "two\n"})
    repo.commit()
    repo.git("checkout", "-q", "topic")
    assert found(repo, "--base", "main") == []
    repo.git("merge", "--no-commit", "main")
    assert found(repo, "--staged") == []


def test_committed_only_looks_at_the_merge_base_and_unless_command_is_skipped(repo):
    repo.record(
        "rule",
        "gen",
        paths=["gen"],
        enforcement="strict",
        checks=[{"protect": "modify", "unless_command": "make"}],
    )
    repo.record(
        "rule",
        "db",
        paths=["db"],
        enforcement="strict",
        checks=[{"protect": "modify", "committed_only": True}],
    )
    repo.commit()
    repo.git("branch", "base")
    repo.write({"db/1.sql": "a\n"})
    repo.commit()
    repo.write({"db/1.sql": "b\n", API: "two\n"})
    assert (found(repo), found(repo, "--base", "base")) == ([("db", "db/1.sql", None)], [])


def test_an_advisory_rule_warns_and_passes(repo):
    repo.record("rule", "soft", checks=[{"forbid_text": "TODO"}])
    repo.write({"a.py": "# TODO\n"})
    assert "a.py:1: warning:" in pathrule(repo.root, "check").out


def test_waivers_are_applied_and_listed(repo):
    repo.write({API: "two\n", "web/new.ts": "debugger\n"})
    repo.commit("Hot fix\n\nPathrule-Waive: gen the generator is down")
    text = pathrule(repo.root, "check", "--base", "main", code=1).out
    assert f"({API}): the generator is down" in text and "breaks rule gen" not in text
    assert "Waived web by --waive" in pathrule(repo.root, "check", "--base", "main", "--waive", "web").out
    assert "no rule 'wbe'" in pathrule(repo.root, "check", "--waive", "wbe", code=2).err


@pytest.mark.parametrize(
    "fields",
    [
        None,
        {"checks": PROTECT["checks"]},
        {**PROTECT, "status": "deprecated"},
        {**PROTECT, "exclude": ["*.ts"]},
    ],
)
def test_a_rule_that_the_diff_weakens_is_reported_and_still_applied(repo, fields):
    repo.write({API: "two\n"})
    (repo.root / ".pathrule/rules/gen.md").unlink()
    if fields:
        repo.record("rule", "gen", paths=["gen"], **fields)
    repo.commit()
    findings = pathrule(repo.root, "check", "--base", "main", "--json", code=1).json["findings"]
    assert {each["path"] for each in findings if each["enforcement"] == "strict"} == {
        ".pathrule/rules/gen.md",
        API,
    }


def test_renaming_or_strengthening_a_rule_is_fine(repo):
    (repo.root / ".pathrule/rules/gen.md").unlink()
    repo.record("rule", "generated", paths=["gen", "more"], **PROTECT)
    assert found(repo, "--base", "main") == []


def test_a_linked_rule_cannot_be_weakened_through_its_target(repo):
    link = repo.root / ".pathrule/rules/gen.md"
    link.rename(repo.root / "policy.md")
    link.symlink_to("../../policy.md")
    base = repo.commit()
    repo.write({"policy.md": repo.read("policy.md").replace("strict", "advisory")})
    assert found(repo, "--base", base) == [("gen", ".pathrule/rules/gen.md", None)]


def test_formats(repo):
    repo.write({"gen/a, b.ts": "", "web/new.ts": "\ndebugger\n"})
    text = pathrule(repo.root, "check", code=1).out
    assert (
        "gen/a, b.ts:1: error: creating gen/a, b.ts breaks rule gen\n    Generated\n    Run the generator."
        in text
    )
    github = pathrule(repo.root, "check", "--format", "github", code=1).out.splitlines()
    assert github[0].startswith("::error file=gen/a%2C b.ts,line=1,title=pathrule%3A Generated::creating")
    assert github[0].endswith("Generated%0ARun the generator.")
    (run,) = json.loads(pathrule(repo.root, "check", "--format", "sarif", "--waive", "gen", code=1).out)[
        "runs"
    ]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places] == [
        ("web/new.ts", 2)
    ]
    (note,) = run["invocations"][0]["toolExecutionNotifications"]
    assert note == {"level": "note", "message": {"text": "Waived gen by --waive (gen/a, b.ts)"}}


def test_sarif_has_what_code_scanning_requires_and_fingerprints_that_survive_new_lines(repo):
    def log(text):
        repo.write({"web/a b.ts": text})
        return json.loads(pathrule(repo.root, "check", "--format", "sarif", code=1).out)

    first, moved = log("debugger\ndebugger\n"), log("\n\ndebugger\ndebugger\n")
    assert "sarif-2.1.0" in first["$schema"]
    assert first["runs"][0]["tool"]["driver"]["rules"][0]["fullDescription"]["text"]
    assert '"web/a%20b.ts"' in json.dumps(first)
    (one, two), later = (
        [each["partialFingerprints"] for each in x["runs"][0]["results"]] for x in (first, moved)
    )
    assert one != two
    assert later == [one, two]


@pytest.mark.parametrize("style", ["text", "json", "sarif", "github"])
def test_rules_that_a_diff_cannot_show_are_named(repo, style):
    checks = {
        "made": {"protect": "modify", "unless_command": "make gen"},
        "unread": {"protect": "read"},
        "no-npm": {"forbid_command": "npm"},
        "no-web": {"forbid_tool": "WebFetch"},
    }
    repo.write({"api/a": "", "api/b": ""})
    for name, check in checks.items():
        repo.record("rule", name, paths=["api"], enforcement="ask", checks=[check])
        repo.record("rule", f"far-{name}", paths=["far"], enforcement="strict", checks=[check])
        repo.record("rule", f"soft-{name}", paths=["api"], checks=[check])
    repo.commit()
    repo.write({"api/a": "x", "api/b": "x", "api/new": "x"})
    outcome = pathrule(repo.root, "check", "--format", style)
    printed = outcome.out + outcome.err
    assert "rule made was not judged for api/a and 1 more: a diff does not show whether `make gen`" in printed
    assert "commands (no-npm); reads (unread); tool calls (no-web)." in printed
    assert "far-" not in printed
    assert "soft-" not in printed


def test_the_documented_line_checks_a_push(repo, monkeypatch, tmp_path):
    start = repo.git("rev-parse", "HEAD").strip()
    repo.write({API: "two\n"})
    repo.commit()
    repo.write({"web/new.ts": "debugger\n"})
    repo.commit()
    event = tmp_path / "event.json"
    monkeypatch.setenv("GITHUB_BASE_REF", "")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    both = [("gen", API, None), ("web", "web/new.ts", 1)]
    assert found(repo, "--base", "origin/") == both[1:]
    assert "only its last commit" in pathrule(repo.root, "check", "--base", "origin/", code=1).err
    event.write_text(json.dumps({"before": start}))
    assert found(repo, "--base", "origin/") == both
    repo.git("update-ref", "refs/remotes/origin/main", start)
    event.write_text(json.dumps({"before": "0" * 40, "repository": {"default_branch": "main"}}))
    assert found(repo, "--base", "origin/") == both
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD^")
    topic = {"ref": "refs/heads/topic", "before": start, "repository": {"default_branch": "main"}}
    event.write_text(json.dumps(topic))
    assert found(repo, "--base", "origin/") == both[1:], "the first commit came from the default branch"
    event.write_text(json.dumps({**topic, "deleted": True}))
    assert found(repo, "--base", "origin/") == []


def test_a_submodule_counts_as_a_file(repo):
    def point_at(commit):
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit * 40},gen/lib")

    point_at("1")
    assert "creating gen/lib" in pathrule(repo.root, "check", "--staged", code=1).out
    repo.git("commit", "-qm", "add")
    (repo.root / "gen/lib").mkdir()
    assert found(repo) == []
    point_at("2")
    repo.record("rule", "inner", paths=["gen/lib/src"], **PROTECT)
    outcome = pathrule(repo.root, "check", "--staged", code=1)
    assert "modifying gen/lib" in outcome.out
    assert "does not show the files in gen/lib: inner." in outcome.err
    repo.git("commit", "-qm", "bump")
    assert found(repo, "--base", "HEAD^") == [("gen", "gen/lib", None)]
    repo.git("rm", "-q", "--cached", "gen/lib")
    assert "deleting gen/lib" in pathrule(repo.root, "check", "--staged", code=1).out


def test_a_command_is_judged_and_not_run(repo):
    assert found(repo, "--command", f"rm {API}") == [("gen", API, None)]
    assert found(repo, "--command", f"cat {API}") == []
    assert "can be told in advance" in pathrule(repo.root, "check", "--command", "make").err
    assert "in advance" not in pathrule(repo.root, "check", "--command", f"make; rm {API}", code=1).err
    assert repo.read(API) == "one\n"


def test_the_first_commit_is_checked(repo):
    repo.git("checkout", "-q", "--orphan", "fresh")
    assert ("gen", API, None) in found(repo, "--staged")


def test_an_unknown_base_and_a_shallow_clone_say_what_to_do(repo):
    assert "knows no commit '--output=x'" in pathrule(repo.root, "check", "--base=--output=x", code=2).err
    repo.commit()
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), "../shallow")
    assert "fetch-depth" in pathrule(repo.root / "../shallow", "check", "--base", "origin/main", code=2).err


def test_matches_stay_through_a_rename_that_doubles_the_file(repo):
    (repo.root / "web/old.ts").unlink()
    repo.write({"web/new.ts": "let a\ndebugger\nlet b\n" + "".join(f"let c{n}\n" for n in range(9))})
    assert found(repo) == []


def test_an_unstaged_deletion_lifts_no_rule_from_what_is_staged(repo):
    repo.write({API: "two\n"})
    repo.git("add", "-A")
    (repo.root / ".pathrule/rules/gen.md").unlink()
    assert found(repo, "--staged") == [("gen", API, None)]


def test_removing_a_rule_that_lies_among_the_memories_is_reported(repo):
    repo.write({".pathrule/memories/gen.md": repo.read(".pathrule/rules/gen.md")})
    (repo.root / ".pathrule/rules/gen.md").unlink()
    base = repo.commit()
    (repo.root / ".pathrule/memories/gen.md").unlink()
    assert found(repo, "--base", base) == [("gen", ".pathrule/memories/gen.md", None)]


@pytest.mark.parametrize("place", [".gen.md", "~$gen.md", ".old/gen.md", "a/" * 21 + "gen.md"])
@pytest.mark.slow
@pytest.mark.parametrize("mode", [[], ["--staged"]])
def test_moving_a_rule_to_where_it_is_not_read_removes_it(repo, place, mode):
    repo.write({f".pathrule/rules/{place}": repo.read(".pathrule/rules/gen.md")})
    (repo.root / ".pathrule/rules/gen.md").unlink()
    repo.git("add", "-A")
    assert found(repo, "--base", "main", *mode) == [("gen", ".pathrule/rules/gen.md", None)]


def test_a_rule_is_guarded_however_its_folder_is_spelled(repo):
    repo.git("mv", ".pathrule/rules", ".pathrule/Rules")
    assert found(repo, "--base", "main") == []
    base = repo.commit()
    (repo.root / ".pathrule/Rules/gen.md").unlink()
    assert found(repo, "--base", base) == [("gen", ".pathrule/Rules/gen.md", None)]


@pytest.mark.parametrize("link", [".pathrule", ".pathrule/rules"])
def test_rules_in_a_linked_folder_are_guarded(repo, link):
    (repo.root / link).rename(repo.root / "policy")
    (repo.root / link).symlink_to("../" * link.count("/") + "policy")
    base = repo.commit()
    assert found(repo, "--base", "main") == []
    (repo.root / ".pathrule/rules/gen.md").unlink()
    assert found(repo, "--base", base) == [("gen", ".pathrule/rules/gen.md", None)]


def test_a_second_name_for_a_rule_does_not_hide_it(repo):
    repo.write({".pathrule/rules/gen.md": repo.read(".pathrule/rules/gen.md").replace('type: "rule"\n', "")})
    (repo.root / ".pathrule/memories").mkdir()
    (repo.root / ".pathrule/memories/alias.md").symlink_to("../rules/gen.md")
    (repo.root / ".pathrule/rules/loop").symlink_to("..")
    base = repo.commit()
    (repo.root / ".pathrule/rules/gen.md").unlink()
    assert ("gen", ".pathrule/rules/gen.md", None) in found(repo, "--base", base)


def test_the_same_content_is_no_change(repo):
    (repo.root / API).chmod(0o755)
    assert found(repo) == []
    repo.git("add", "-A")
    assert found(repo, "--staged") == []
    repo.git("rm", "-qf", "--cached", API)
    assert found(repo) == []


def test_a_renamed_file_spares_the_matches_of_one_copy_only(repo):
    text = (repo.root / "web/old.ts").read_text()
    (repo.root / "web/old.ts").unlink()
    repo.write({"web/a.ts": text, "web/b.ts": text})
    assert found(repo) == [("web", "web/b.ts", 2)]


@pytest.mark.parametrize("mode", [[], ["--staged"]])
def test_memory_does_not_grow_with_the_diff_and_only_a_large_text_is_named(repo, mode):
    for number in range(48):
        (repo.root / f"web/{number}.txt").write_text(f"{number:999}\n" * 1000)
    (repo.root / "web/film.mp4").write_bytes(b"\0debugger" * 2**20)
    (repo.root / "web/icon.png").write_bytes(b"\0debugger" * 2**15)
    (repo.root / "web/huge.txt").write_bytes(b"debugger\n" * 2**20)
    repo.write({"web/z.ts": "debugger\n"})
    repo.git("add", "-A")
    workspace = workspace_of(repo)
    workspace.cache()
    tracemalloc.start()
    try:
        result = check_diff(workspace, staged=bool(mode))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [finding.path for finding in result.findings] == ["web/z.ts"]
    assert ["not checked on web/huge.txt:" in notice for notice in result.notices] == [True]
    assert peak < 32 * 2**20
