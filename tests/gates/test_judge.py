import json

import pytest

from tests.support.claude import Claude
from tests.support.repo import PROTECT


def strict(repo, check, **fields):
    repo.record("rule", "r", "ZQINSTEAD", title="The title", enforcement="strict", checks=[check], **fields)


def test_a_denial_names_the_action_the_rule_and_what_to_do(repo, claude):
    strict(repo, {"protect": ["create"]}, paths=["gen"])
    heard = claude.write("gen/a.ts")
    assert heard.decision == "deny"
    assert "Creating gen/a.ts breaks rule r (strict): The title\nZQINSTEAD" in heard.reason
    assert "ZQINSTEAD" not in heard.context


def test_advisory_warns_ask_asks_and_all_are_reported_together(repo, claude):
    repo.record("rule", "soft", paths=["a"], checks=PROTECT["checks"])
    repo.record("rule", "firm", paths=["a/b"], enforcement="ask", checks=PROTECT["checks"])
    repo.record("rule", "hard", paths=["a/b/c"], **PROTECT)
    warned, asked, denied = (claude.write(f"{folder}/x.py") for folder in ("a", "a/b", "a/b/c"))
    assert warned.decision == "" and "breaks rule soft" in warned.context
    assert (
        asked.decision == "ask" and "breaks rule firm" in asked.reason and "breaks rule firm" in asked.context
    )
    assert denied.decision == "deny"
    assert all(f"breaks rule {name}" in denied.reason for name in ("soft", "firm", "hard"))


def test_many_long_rules_are_all_named_within_the_cap(repo, claude):
    for n in range(20):
        repo.record("rule", f"r{n:02}", "word " * 2000, paths=["a"], **PROTECT)
    assert claude.write("a/x.py").reason.count("breaks rule r") == 20


@pytest.mark.parametrize("status", ["draft", "deprecated"])
def test_only_stable_rules_are_enforced(repo, claude, status):
    repo.record("rule", "r", paths=["a"], status=status, **PROTECT)
    assert claude.write("a/x.py").text == ""


@pytest.mark.parametrize("operation", ["read", "create", "modify", "delete"])
def test_protect_stops_only_its_operations(repo, claude, operation):
    repo.write({"a/old": "x"})
    strict(repo, {"protect": [operation]}, paths=["a"])
    tried = {
        "read": claude.read("a/old"),
        "create": claude.plan("echo 1 > a/new; echo 2 >> a/new"),
        "modify": claude.write("a/old"),
        "delete": claude.plan("rm a/old a/missing"),
    }
    assert [name for name, heard in tried.items() if heard.decision] == [operation]


def test_removing_a_parent_counts_where_it_holds_a_protected_file(repo, claude):
    repo.write({"a/b/key.pem": "", "c/d/plain.txt": "", "e/test.pem": ""})
    strict(repo, {"protect": ["delete"]}, paths=["*.pem"], exclude=["test.*"])
    assert "Deleting a/b/key.pem breaks" in claude.plan("rm -rf a").reason
    assert claude.plan("rm -rf c e").decision == ""
    assert claude.plan(f"rm -rf '{repo.root.parent}'").decision == "deny"


def test_clearing_away_another_checkout_is_free(repo, claude):
    repo.write({"gen/a": ""})
    repo.record("rule", "r", paths=["gen"], **PROTECT)
    repo.commit()
    repo.git("clone", "-q", ".", "../copy")
    assert claude.plan("rm -rf ../copy").decision == ""
    assert claude.plan("rm -rf ../copy/gen").decision == "deny"


def test_a_link_is_followed_for_writing_but_not_for_deleting(repo, claude):
    repo.write({"gen/a.ts": ""})
    (repo.root / "alias.ts").symlink_to("gen/a.ts")
    repo.record("rule", "r", paths=["gen"], **PROTECT)
    assert claude.write("alias.ts").decision == "deny"
    assert claude.plan("rm alias.ts").decision == ""


def test_names_match_whatever_their_unicode_form(repo, claude):
    repo.record("rule", "r", paths=["caf\u00e9"], **PROTECT)
    assert claude.write("cafe\u0301/a").decision == "deny"


def test_committed_only_spares_what_head_lacks(repo, claude):
    strict(repo, {"protect": ["modify"], "committed_only": True}, paths=["db"])
    repo.write({"db/1.sql": ""})
    assert claude.write("db/1.sql").decision == ""
    repo.commit()
    repo.write({"db/2.sql": ""})
    repo.git("add", "-A")
    assert (claude.write("db/1.sql").decision, claude.write("db/2.sql").decision) == ("deny", "")


def test_committed_only_still_holds_without_git(repo, claude, monkeypatch):
    strict(repo, {"protect": ["modify"], "committed_only": True}, paths=["db"])
    repo.write({"db/1.sql": ""})
    monkeypatch.setenv("PATH", "")
    assert claude.write("db/1.sql").decision == "deny"


def test_unless_command_spares_that_command_and_no_other_on_the_line(repo, claude):
    strict(repo, {"protect": ["create"], "unless_command": ["make generate", "protoc"]}, paths=["gen"])
    assert claude.plan("protoc x > gen/a").decision == ""
    assert claude.plan("make generate && echo x > gen/a").decision == "deny"


@pytest.mark.parametrize("pattern", [r"console\.log\(", r"console\.(log|warn)\s*\(", r"(?i)^.*CONSOLE\.LOG"])
def test_forbid_text_judges_what_the_file_would_gain(repo, claude, pattern):
    repo.write({"a.ts": "console.log(1)\r\nconsole.info(2)\r\n"})
    strict(repo, {"forbid_text": pattern})
    assert "a.ts:2 breaks" in claude.edit("a.ts", ".info", ".log").reason
    assert claude.edit("a.ts", "(1)\nconsole.info", "(3)\nconsole.error").decision == ""
    assert claude.write("a.ts", "// top\nconsole.log(1)\n").decision == ""
    assert claude.write("a.ts", "console.log(1)\nconsole.log(1)\n").decision == "deny"
    assert claude.edit("a.ts", "not “quite” there", "console.log(9)").decision == "deny"
    assert claude.write(".pathrule/memories/note.md", "console.log(1)\n").decision == ""


def test_replace_all_is_judged_as_such(repo, claude):
    repo.write({"a.py": "# print\nprint(x)\n"})
    strict(repo, {"forbid_text": r"eval\("})
    assert claude.edit("a.py", "print", "eval").decision == ""
    assert claude.edit("a.py", "print", "eval", replace_all=True).decision == "deny"


def test_a_match_may_move_within_the_scope_but_not_into_it(repo, claude):
    repo.write({"web/old.ts": "debugger\n", "api/old.ts": "debugger\n"})
    strict(repo, {"forbid_text": "debugger"}, paths=["web"])
    assert claude.plan("mv web/old.ts web/new.ts").decision == ""
    assert claude.plan("cp web/old.ts web/new.ts && rm web/old.ts").decision == ""
    assert claude.plan("mv api/old.ts web/new.ts").decision == "deny"
    assert claude.plan("mv api web/").decision == "deny"
    assert claude.plan("cp web/old.ts web/new.ts").decision == "deny"


def test_require_text_is_for_new_files_and_removals(repo, claude):
    repo.write({"has.py": "# SPDX\n", "lacks.py": "x\n"})
    strict(repo, {"require_text": "^# SPDX"}, paths=["*.py"])
    assert claude.write("new.py", "x\n").decision == claude.write("has.py", "x\n").decision == "deny"
    assert claude.write("new.py", "#!\n# SPDX\n").decision == claude.write("lacks.py", "y\n").decision == ""
    assert claude.plan("mv lacks.py moved.py; unknown-program > other.py").decision == ""


def test_notebook_cells_are_judged_as_people_see_them(repo, claude):
    repo.write({"n.ipynb": json.dumps({"cells": [{"id": "c1", "source": ["x\n", 'print("a")']}]})})
    strict(repo, {"forbid_text": r'^print\("'})
    cell = {"notebook_path": "n.ipynb", "cell_id": "c1", "new_source": 'print("b")'}
    assert claude.before("NotebookEdit", **cell).decision == ""
    assert claude.before("NotebookEdit", **cell, edit_mode="insert").decision == "deny"


@pytest.mark.slow
@pytest.mark.parametrize("processes", [False, True], ids=["spawned", "forked"])
def test_a_pattern_that_backtracks_is_skipped_with_a_notice_and_the_rest_apply(repo, processes):
    repo.record("rule", "a-slow", enforcement="strict", checks=[{"forbid_text": r"(a+)+$"}])
    repo.record("rule", "b-fine", enforcement="strict", checks=[{"forbid_text": r"a+!"}])
    heard = Claude(repo, processes=processes).write("x.txt", "a" * 1_000_000 + "!")
    assert "rule a-slow took too long" in heard.notice and "breaks rule b-fine" in heard.reason


def test_an_invalid_pattern_names_its_rule_and_spares_the_others(repo, claude):
    repo.record("rule", "bad", enforcement="strict", checks=[{"forbid_text": "("}])
    strict(repo, {"forbid_text": "TODO"})
    heard = claude.write("a", "TODO")
    assert heard.decision == "deny" and "bad" in heard.notice


def test_forbid_command_holds_in_the_folders_of_its_scope(repo, claude):
    repo.write({"web/a": "", "api/a": ""})
    strict(repo, {"forbid_command": "npm install"}, paths=["web"])
    assert "Running `npm install x` breaks" in claude.plan("cd web && npm install x").reason
    assert claude.plan("npm install; cd api && npm install").decision == ""


def test_a_command_in_an_unknown_folder_is_held_to_the_whole_repositorys_rules(repo, claude):
    strict(repo, {"forbid_command": "npm install"})
    assert claude.plan('cd "$(some-program)" && npm install').decision == "deny"
    assert claude.plan("cd / && npm install").decision == ""


def test_forbid_tool_matches_names_alone(repo, claude):
    strict(repo, {"forbid_tool": "mcp__db__{drop,truncate}_*"})
    assert "Calling mcp__db__drop_table breaks" in claude.before("mcp__db__drop_table").reason
    assert claude.before("mcp__db__query", text="mcp__db__drop_table").decision == ""


def test_a_worktree_has_its_own_rules(repo, claude):
    repo.record("rule", "r", paths=["gen"], **PROTECT)
    repo.commit()
    repo.git("worktree", "add", "-q", "trees/topic")
    assert claude.write("trees/topic/gen/a").decision == "deny"
    (repo.root / "trees/topic/.pathrule/rules/r.md").unlink()
    assert claude.write("trees/topic/gen/a").decision == ""
    assert claude.write("gen/a").decision == "deny"


@pytest.mark.parametrize("scope,command", [("**/*", "npm install"), ("web/**/*", "cd web && npm install")])
def test_a_scope_of_all_files_holds_its_folder(repo, claude, scope, command):
    repo.write({"web/a": ""})
    repo.record("rule", "r", paths=[scope], enforcement="strict", checks=[{"forbid_command": "npm install"}])
    assert claude.plan(command).decision == "deny"


def test_asking_a_forbidden_command_for_help_is_harmless(repo, claude):
    strict(repo, {"forbid_command": "docker run"})
    assert not claude.plan("docker run --help").decision
    assert claude.plan("docker run image --help").decision == "deny"


@pytest.mark.parametrize("test", ["git diff --exit-code gen", "git diff --quiet -- gen/a"])
def test_git_says_whether_a_step_behind_its_diff_would_run(repo, claude, test):
    strict(repo, {"protect": ["delete"]}, paths=["gen"])
    repo.write({"gen/a": "one\n"})
    repo.commit()
    assert not claude.plan(f"{test} || rm gen/a").decision
    assert claude.plan(f"{test} && rm gen/a").decision == "deny"
    assert claude.plan(f"make; {test} || rm gen/a").decision == "deny"
    repo.write({"gen/a": "two\n"})
    assert claude.plan(f"{test} || rm gen/a").decision == "deny"
