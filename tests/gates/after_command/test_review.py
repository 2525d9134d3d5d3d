"""The after-command gate, with real scripts and real git. `sh run.sh` hides a command until it has run."""

import marshal
import time
from pathlib import Path

import pytest

from pathrule.base.places import state_folder
from tests.support.claude import Claude
from tests.support.repo import PROTECT

API = "gen/api.ts"
PATCH = f"echo more >> {API}"


@pytest.fixture(autouse=True)
def guarded(repo):
    """`other` is ahead of main in guarded files, and `rival` conflicts with it."""
    repo.write(
        {
            API: "one\n",
            "web/old.ts": "debugger\nlet a\nlet b\n",
            "free.txt": "",
            ".gitignore": "*.sh\n*.log\n",
        }
    )
    repo.record("rule", "gen", "ZQINSTEAD", paths=["gen"], **PROTECT)
    repo.record("rule", "web", paths=["web"], enforcement="strict", checks=[{"forbid_text": "debugger"}])
    repo.commit()
    for branch in ("other", "rival"):
        repo.git("checkout", "-qb", branch, "main")
        repo.write({API: f"{branch}\n", f"web/{branch}.ts": "debugger\n"})
        repo.commit()
    repo.git("checkout", "-q", "main")


@pytest.fixture
def script(repo, claude):
    def run(body, line="sh run.sh"):
        repo.write({"run.sh": body})
        heard = claude.bash(line)
        assert not heard.decision, "the before-call gate stopped it"
        return heard.context

    return run


@pytest.mark.parametrize(
    ("body", "deed"),
    [
        (PATCH, f"Modifying {API}"),
        (f"{PATCH}; exit 3", f"Modifying {API}"),
        (f"rm {API}", f"Deleting {API}"),
        ("mkdir gen/a; echo x > 'gen/a/né w'", "Creating gen/a/né w"),
        ("echo x > gen/ignored.log", "Creating gen/ignored.log"),
        (f"{PATCH}; git commit -qam more", f"Modifying {API}"),
        (f"{PATCH}; git commit -q --amend -am more", f"Modifying {API}"),
        (f"git checkout -qb topic; {PATCH}; git commit -qam more; git checkout -q main", f"Modifying {API}"),
        (f"git checkout -q other; {PATCH}", f"Modifying {API}"),
        (f"git checkout -q other -- {API}", f"Modifying {API}"),
        (f"{PATCH}; git stash -q; git stash pop -q", f"Modifying {API}"),
        (f"rm .pathrule/rules/gen.md; {PATCH}", f"Modifying {API}"),
        ("echo debugger >> web/old.ts", "web/old.ts:4"),
        ("cp web/old.ts web/copy.ts", "web/copy.ts:1"),
        ("echo >> .pathrule/rules/web.md", "Changing the enforced rule web in .pathrule/rules/web.md"),
    ],
)
def test_what_a_script_really_changed_is_reported_once(script, body, deed):
    text = script(body)
    assert f"{deed} breaks rule" in text and "Undo your own change" in text
    assert "breaks rule" not in script("true")


@pytest.mark.parametrize(
    "body",
    [
        "echo x >> free.txt",
        f"touch {API}; chmod +x {API}",
        f"git rm -q --cached {API}",
        "echo 'let c' >> web/old.ts",
        "git mv web/old.ts web/new.ts",
        "mv web/old.ts web/new.ts; echo 'let c' >> web/new.ts",
        "git checkout -q other",
        "git checkout -q other; echo 'let c' >> web/other.ts; git commit -qam fine",
    ],
)
def test_harmless_scripts_are_not(script, body):
    assert script(body) == ""


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        ("", "git merge -q --no-ff -m merge other"),
        ("", "git merge -q --squash other && git commit -qm squashed"),
        ("", "git merge -q --no-commit --no-ff other && sh run.sh"),
        ("", "git cherry-pick other && sh run.sh"),
        ("", "git reset -q --hard other"),
        ("", "git pull -q . other; sh run.sh"),
        ("git checkout -q other", "git merge rival; sh run.sh"),
        ("git checkout -q other", "git rebase rival; sh run.sh"),
        ("git checkout -q other; git merge rival", "git merge --abort; sh run.sh"),
        ("git checkout -q other", "git reset -q --soft main"),
        ("git checkout -q other", "git reset -q main"),
        (PATCH, "git commit -qam earlier"),
        (PATCH, "git stash -q; sh run.sh"),
        (PATCH, "git stash -q; sh run.sh; git stash pop -q"),
        (f"{PATCH}; echo x > gen/new; git stash -qu", "git stash pop -q && sh run.sh"),
        ("echo x > gen/old.log; sleep 0.05", "echo '*.sh' > .gitignore; sh run.sh"),
    ],
)
def test_moves_stashes_and_earlier_changes_are_not_the_commands_fault(repo, script, setup, command):
    repo.call("sh", "-c", setup)
    assert "breaks rule" not in script("true", command)


def test_an_ignored_folder_in_scope_is_watched(repo, script):
    repo.write({".gitignore": "build/\n*.sh\n", "build/keys/a.pem": "ZQKEY"})
    repo.record("rule", "keys", paths=["build/keys", "**/*.key"], **PROTECT)
    assert script("echo x > build/other") == ""
    assert "Creating build/deep/b.key breaks" in script("mkdir build/deep; echo x > build/deep/b.key")
    text = script("rm -r build/keys")
    assert "Deleting build/keys/a.pem breaks" in text
    assert Path(text.rpartition("kept at ")[2]).read_text("utf-8") == "ZQKEY"


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_is_told_to_overlook_is_watched(repo, script, mark):
    assert script("true") == ""
    repo.git("update-index", mark, API)
    repo.write({API: "ZQMINE\n"})
    assert script("true") == ""
    assert Path(script(PATCH).rpartition("kept at ")[2]).read_text("utf-8") == "ZQMINE\n"


def test_marking_a_file_hides_no_change_and_is_none(script):
    assert script("git update-index --skip-worktree web/old.ts") == ""
    assert f"Modifying {API} breaks" in script(f"git update-index --assume-unchanged {API}; {PATCH}")


def test_a_sparse_checkout_is_no_change(script):
    assert script("git sparse-checkout set web") == script("git sparse-checkout disable") == ""


def test_a_new_repository_in_a_protected_folder_is_reported_and_then_governs_itself(repo, script):
    repo.record("rule", "keys", paths=["**/*.key"], **PROTECT)
    assert script("git init -q elsewhere; touch elsewhere/a.key") == ""
    assert "Creating gen/sub/a breaks" in script("git init -q gen/sub; touch gen/sub/a")
    assert script("touch gen/sub/b") == ""


def test_rules_that_git_ignores_are_watched(repo, script):
    repo.git("rm", "-rq", "--cached", ".pathrule")
    repo.write({".gitignore": "*.sh\n.pathrule/\n"})
    repo.commit()
    assert "Removing the enforced rule web" in script("rm .pathrule/rules/web.md")


def test_a_repository_without_commits_is_watched(tmp_path, repo):
    young = type(repo).make(tmp_path / "young")
    young.record("rule", "gen", paths=["gen"], **PROTECT)
    young.write({"run.sh": "mkdir gen; echo x > gen/a; git add -A; git commit -qm first"})
    assert "Creating gen/a breaks" in Claude(young).bash("sh run.sh").context


@pytest.mark.parametrize(
    "undo", [f"git restore {API}", f"sed -i '$d' {API}", f"echo one > {API}", "git checkout -- ."]
)
def test_a_reported_change_can_be_undone_and_then_the_rule_holds_again(repo, claude, script, undo):
    script(PATCH)
    assert claude.plan(f"echo other > {API}").decision == "deny"
    assert claude.bash(undo).text == "" and repo.read(API) == "one\n"
    assert claude.plan(f"some-program > {API}").decision == "deny"


def test_a_reported_file_can_be_removed_or_brought_back(claude, script):
    script(f"echo x > gen/new; rm {API}")
    assert claude.bash(f"rm gen/new && git restore {API}").text == ""


def test_uncommitted_work_is_kept_and_not_wiped_by_the_undo(repo, claude, script):
    repo.write({API: "ZQMINE\n"})
    script(PATCH)
    kept = script(PATCH).rpartition("kept at ")[2]
    assert repo.read(API) == "ZQMINE\nmore\nmore\n"
    assert claude.plan(f"git restore {API}").decision == "deny"
    assert claude.plan(f"gitleaks-undo > {API}").decision == ""
    assert claude.write(API, "ZQMINE\n").decision == ""
    assert claude.bash(f"cp '{kept}' {API}").text == "" and repo.read(API) == "ZQMINE\n"


def test_unless_command_spares_the_generator_but_not_a_script_beside_it(repo, claude, script):
    checks = [{"protect": ["modify"], "unless_command": "sh generate.sh"}]
    repo.record("rule", "gen", paths=["gen"], enforcement="strict", checks=checks)
    repo.write({"generate.sh": PATCH})
    assert "breaks rule" not in script(
        f"cat {API}", "sh generate.sh && sh run.sh && git commit -qam gen/api.ts"
    )
    assert "breaks rule gen" in script(PATCH, "sh generate.sh && sh run.sh")


def test_what_the_user_approved_is_not_reported(repo, claude):
    repo.record("rule", "gen", paths=["gen"], enforcement="ask", checks=PROTECT["checks"])
    assert claude.bash(PATCH, approve=True).text == ""
    assert claude.bash("rm .pathrule/rules/web.md", approve=True).text == ""


def test_it_works_between_real_processes(repo):
    repo.write({"run.sh": PATCH})
    assert "ZQINSTEAD" in Claude(repo, processes=True).bash("sh run.sh").context


def test_git_is_not_run_for_read_only_commands_or_without_file_checks(repo, claude, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert claude.plan("grep -r x gen | head").notice == ""
    assert "git is not on PATH" in claude.plan("sh run.sh").notice
    repo.record(
        "rule", "gen", enforcement="strict", checks=[{"forbid_command": "npm"}, {"protect": ["read"]}]
    )
    repo.record("rule", "web")
    assert Claude(repo).plan("make").notice == ""


@pytest.mark.parametrize(
    "stored", [marshal.dumps({"trees": [], "commands": [], "opaque": [], "told": []}), b"\xff"]
)
def test_a_snapshot_of_another_format_gets_a_notice(repo, claude, stored):
    call = {"tool_name": "Bash", "tool_input": {"command": "sh run.sh"}, "tool_use_id": "t"}
    claude.hook("PreToolUse", **call)
    (file,) = (path for path in Path(state_folder(), "pending").iterdir() if "." not in path.name)
    file.write_bytes(stored)
    assert "another version of pathrule" in claude.hook("PostToolUse", **call).notice


def test_a_clock_that_is_set_back_hides_no_write(repo, claude, monkeypatch):
    call = {"tool_name": "Bash", "tool_input": {"command": "sh run.sh"}, "tool_use_id": "t"}
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda real=time.time_ns: real() + 30 * 10**9)
        claude.hook("PreToolUse", **call)
    repo.write({API: "two\n"})
    assert "breaks rule gen" in claude.hook("PostToolUse", **call).context
