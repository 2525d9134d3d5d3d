"""Faults that users of other hook tools report, played through the hook from end to end."""

import json
import shlex

import pytest

from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.importing import read_files, scopes
from tests.support.repo import PROTECT

PUSH = "git push --force"


@pytest.fixture(autouse=True)
def guarded(repo):
    repo.write({"gen/api.ts": "one\n", "api/a.py": "x = 1\n"})
    repo.record("rule", "gen", "ZQGEN", paths=["gen"], **PROTECT)
    repo.record("rule", "push", enforcement="strict", checks=[{"forbid_command": PUSH}])
    repo.record("rule", "keys", paths=["keys"], enforcement="strict", checks=[{"protect": ["read"]}])
    repo.commit()


@pytest.mark.parametrize("path", ["first/a.py", "lib/b.rs", "last/c.py"])
def test_every_entry_of_a_paths_list_matches(repo, claude, path):
    repo.record("memory", "listed", "ZQLISTED", paths=["first", "*.rs", "last"])
    assert "ZQLISTED" in claude.read(path).context


@pytest.mark.parametrize("command", ["git show HEAD:gen/api.ts", "git diff HEAD -- gen", "grep -rn one gen"])
def test_a_subagent_that_reviews_through_the_shell_gets_the_rules(claude, command):
    claude.read("gen/api.ts")
    assert "ZQGEN" in claude.subagent().plan(command).context


@pytest.mark.parametrize(
    "command",
    [
        f"cat > notes.md <<'E'\nNever run {PUSH}, or rm -r gen.\nE",
        f"git commit -F - <<'E'\n{PUSH}\nE",
        f"echo '{PUSH}' | git commit --file=-",
        f"git commit -m \"$(cat <<'E'\n{PUSH}\nE\n)\"",
        f"gh issue create --title 'rm -r gen' --body '{PUSH}'",
        "rm -rf /tmp/build/gen && cd /tmp && rm -rf gen",
        f"grep -rn '{PUSH}' api; rg keys api",
        f"pathrule check --command '{PUSH}'; pathrule context keys/a; pathrule test push",
        shlex.join(["pathrule", "add", "rule", PUSH, "--forbid-command", PUSH, "--breaks", "rm -r gen"]),
        "python -c \"print(open('gen/api.ts').read())\"",
    ],
)
def test_harmless_work_that_mentions_a_rule_goes_through(claude, command):
    assert claude.plan(command).decision == ""


def test_only_a_known_tools_path_fields_are_paths(claude):
    assert claude.before("Grep", pattern="keys/id", path="api").decision == ""
    assert claude.before("mcp__notes__save", command=PUSH, text="gen/api.ts", key="keys/id").decision == ""
    assert claude.before("SomeNewTool", command=PUSH, content="rm -r gen").decision == ""


@pytest.mark.parametrize(
    "command",
    [
        f"git status && make; {PUSH}",
        f"cd api && {PUSH}",
        f"timeout 60 nice sh -c '{PUSH}'",
        f"GIT_TRACE=1 {PUSH}",
        "python -c \"open('gen/api.ts', 'w').write('two')\"",
    ],
)
def test_ordinary_ways_round_a_rule_are_denied_by_the_real_launcher(repo, command):
    assert Claude(repo, processes=True).plan(command).decision == "deny"


def test_the_consoles_code_page_does_not_decode_a_payload(repo):
    repo.record("rule", "names", paths=["名前"], **PROTECT)
    repo.env["PYTHONIOENCODING"] = "cp1252"
    call = {"tool_name": "Write", "tool_input": {"file_path": "名前/a"}, "cwd": str(repo.root)}
    payload = json.dumps({"hook_event_name": "PreToolUse", **call}, ensure_ascii=False)
    assert "breaks rule names" in repo.run("pathrule-hook", "claude", stdin=payload)


@pytest.mark.parametrize(
    ("client", "timeout"),
    [("claude", 30), ("codex", 30), ("copilot", 30), ("cursor", 30), ("gemini", 30_000)],
)
def test_a_timeout_is_in_the_clients_own_unit(repo, client, timeout):
    timeouts = set()
    for change in pathrule(repo.root, "init", "--client", client, "--json").json["changes"]:
        if change["path"].endswith(".json"):
            json.loads(repo.read(change["path"]), object_hook=lambda each: timeouts.add(each.get("timeout")))
    assert timeouts - {None} == {timeout}


def test_hooks_leave_nothing_in_the_repository(repo, claude):
    before = set(repo.root.rglob("*"))
    claude.start()
    claude.prompt("Look at api/a.py")
    claude.write("gen/new.ts")
    claude.bash("sh -c true; some-script")
    claude.start("compact")
    assert set(repo.root.rglob("*")) == before


def test_a_link_that_windows_checked_out_as_text_is_read_as_a_link(repo):
    found = read_files(repo, {"api/AGENTS.md": "Text.", "api/CLAUDE.md": "AGENTS.md"})
    assert scopes(found) == {"Text.": ("api",)}
