import contextlib
import os
import select
import shutil
import subprocess

import pytest

from tests.support.claude import Claude
from tests.support.cli import pathrule

GUIDE = """\
# Guide

Be kind. **Never edit `gen/`**, because it is
generated. Run `make gen` instead.

## Don't

- Run `npm install`
- Write long functions

| Topic | Rule |
|---|---|
| Logs | Never call `print()` |
"""
EDIT, NPM, PRINT = "do-not-edit-gen", "do-not-run-npm-install", "do-not-use-print"


@pytest.fixture
def repo(repo):
    repo.write({".pathrule/config.toml": "", "AGENTS.md": GUIDE, "gen/a.py": ""})
    repo.commit()
    return repo


def states(repo, *options):
    listed = pathrule(repo.root, "enforce", "--json", "--commits", 0, *options).json["directives"]
    return [(each["line"], each["state"], each["rule"]) for each in listed]


def rules(repo):
    return {file.stem: file.read_text("utf-8") for file in (repo.root / ".pathrule/rules").glob("*")}


DRAFTED = [(3, "draft", EDIT), (8, "draft", NPM), (9, "prose", None), (13, "draft", PRINT)]


def test_it_saves_drafts_once_and_says_how_to_approve_them(repo):
    assert states(repo, "--dry-run") == DRAFTED and not rules(repo)
    out = pathrule(repo.root, "enforce").out
    assert "Directives: 0 enforced, 3 draft, 1 prose." in out and f"edit {EDIT} --status stable" in out
    saved = rules(repo)
    assert states(repo) == DRAFTED and rules(repo) == saved
    pathrule(repo.root, "check", "--command", "npm install")


@pytest.mark.parametrize(
    "saved",
    [
        GUIDE.replace("\n", "\r\n").encode("utf-8-sig"),
        GUIDE.encode("utf-16"),
        GUIDE.replace("- ", "* ").replace("Don't", "Don’t").replace("Never ", "Never\xa0").encode(),
        GUIDE.replace("- ", "• ").encode(),
    ],
)
def test_files_as_people_save_them(repo, saved):
    repo.write({"AGENTS.md": saved})
    assert states(repo, "--dry-run") == DRAFTED


def test_lines_count_in_the_file_and_copies_are_one_directive(repo):
    rule = "Always be brief.\n"
    repo.write({"AGENTS.md": rule, "CLAUDE.md": f"@AGENTS.md\n\n{rule}"})
    repo.write({".claude/rules/web.md": f"---\npaths: [web]\n---\n\n{rule}"})
    repo.record("memory", "note", "Some text.\n\nNever run `git stash`.")
    listed = pathrule(repo.root, "enforce", "--json").json["directives"]
    assert [(each["file"], each["line"], each["state"]) for each in listed] == [
        (".claude/rules/web.md", 5, "prose"),
        ("AGENTS.md", 1, "prose"),
        (".pathrule/memories/note.md", 7, "draft"),
    ]


def test_a_rule_written_by_hand_gets_no_twin(repo):
    repo.record("rule", "pnpm", enforcement="strict", checks=[{"forbid_command": "npm install|i|ci"}])
    assert (8, "enforced", "pnpm") in states(repo) and NPM not in rules(repo)


def test_an_unreadable_file_is_named(repo):
    repo.write({"web/AGENTS.md": "<<<<<<< ours\nNever a.\n=======\nNever b.\n>>>>>>> theirs\n"})
    assert "web/AGENTS.md was not read in full: it has a merge conflict" in pathrule(repo.root, "enforce").err


def test_a_denial_shows_the_sentence_and_its_remedy(repo):
    states(repo)
    pathrule(repo.root, "edit", EDIT, "--status", "stable")
    assert states(repo)[0] == (3, "enforced", EDIT)
    denial = Claude(repo).plan("rm gen/a.py").text
    assert f"breaks rule {EDIT}" in denial and "Run `make gen` instead." in denial


@pytest.mark.parametrize(("source", "is_pushed"), [("CLAUDE.md", False), (".cursorrules", True)])
def test_it_is_pushed_only_to_a_client_that_lacks_the_source(repo, source, is_pushed):
    (repo.root / "AGENTS.md").rename(repo.root / source)
    states(repo)
    pathrule(repo.root, "edit", EDIT, "--status", "stable")
    claude = Claude(repo)
    assert ("make gen" in claude.start().text + claude.read("gen/a.py").text) == is_pushed


@pytest.mark.slow
def test_rejections_on_two_branches_merge_and_hold_for_everyone(repo, home):
    for branch, rejected in (("one", (EDIT, NPM)), ("two", (NPM,))):
        repo.git("checkout", "-q", "-b", branch, "main")
        states(repo)
        for each in rejected:
            pathrule(repo.root, "remove", each)
        shutil.rmtree(repo.root / ".pathrule/rules")
        repo.commit()
    repo.git("merge", "-q", "one")
    shutil.rmtree(home / ".local")
    repo.write({"AGENTS.md": GUIDE.replace("it is\n", "it is ").replace("**", "")})
    assert [state for _, state, _ in states(repo)] == ["prose", "prose", "prose", "draft"]


def test_what_an_agent_removes_is_not_rejected(repo, monkeypatch):
    states(repo)
    monkeypatch.setenv("CLAUDECODE", "1")
    pathrule(repo.root, "remove", EDIT)
    assert states(repo) == DRAFTED


@pytest.mark.slow
def test_review_raises_a_rule_whose_sentence_changed_or_went(repo, monkeypatch):
    def findings():
        found = pathrule(repo.root, "review", "--kind", "sentence-changed", "--json", code=None).json[
            "findings"
        ]
        return {each["records"][0]["id"]: each for each in found}

    states(repo)
    pathrule(repo.root, "edit", NPM, "--status", "stable")
    repo.write({"AGENTS.md": "# New\n\n" + GUIDE.replace("it is\n", "it is ")})
    assert not findings()
    repo.write({"AGENTS.md": GUIDE.replace("because", "since").replace("- Run `npm install`\n", "")})
    found = findings()
    assert "since it is" in found[EDIT]["evidence"] and "no longer in AGENTS.md" in found[NPM]["evidence"]
    with monkeypatch.context() as agent:
        agent.setenv("CLAUDECODE", "1")
        assert "only a person" in pathrule(repo.root, "review", "--apply", found[NPM]["id"], code=2).err
    for each in found.values():
        pathrule(repo.root, "review", "--apply", each["id"])
    assert not findings() and "since it is" in rules(repo)[EDIT] and "deprecated" in rules(repo)[NPM]


@pytest.mark.slow
def test_import_suggests_the_same_drafts_and_they_outlast_a_move(repo):
    report = pathrule(repo.root, "import", "--move", "--json").json
    assert [each["id"] for each in report["suggestions"]] == [EDIT, NPM, PRINT]
    assert report["enforced_rules"] == 0 and not (repo.root / "AGENTS.md").exists()
    assert [each[1:] for each in states(repo)] == [each[1:] for each in DRAFTED]
    pathrule(repo.root, "review", "--kind", "sentence-changed")


def in_a_terminal(repo, answers, **variables):
    """Run `pathrule enforce` on a pty, type an answer at each prompt, and return all that it showed."""
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = {**os.environ, **repo.env, **variables}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(["pathrule", "enforce"], cwd=repo.root, env=environment, **streams) as process:
        os.close(theirs)
        shown, waiting = b"", list(answers)
        with contextlib.suppress(OSError):  # Linux reports the end of a pty's output so.
            while select.select([ours], [], [], 30)[0] and (data := os.read(ours, 4096)):
                shown += data
                if waiting and shown.count(b"]: ") > len(answers) - len(waiting):
                    os.write(ours, waiting.pop(0).encode())
        os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


@pytest.mark.slow
def test_a_person_decides_in_a_terminal(repo):
    repo.write({"app.py": "print(1)\n"})
    commit = repo.commit()
    shown = in_a_terminal(repo, ["a\n", "ask\n", "reject\n", "\n"])
    assert "Type one of ask, advisory." in shown and "Run `make gen` instead." in shown
    assert "forbid_syntax: print($$$)" in shown and f"{commit[:8]} app.py:1 print(1)" in shown
    assert "[advisory]: " in shown and "Directives: 2 enforced, 0 draft, 2 prose." in shown
    saved = rules(repo)
    assert set(saved) == {EDIT, PRINT} and "enforcement: ask" in saved[EDIT]
    assert "enforcement:" not in saved[PRINT] and "status:" not in saved[PRINT]
    assert "Approve as" not in in_a_terminal(repo, [])


@pytest.mark.slow
def test_skipping_and_leaving_keep_the_drafts(repo):
    assert "0 enforced, 3 draft" in in_a_terminal(repo, ["skip\n", "\x04"])


@pytest.mark.slow
def test_a_terminal_gives_an_agent_no_way_to_lift_a_rule(repo):
    assert "Approve as" not in in_a_terminal(repo, [], CLAUDECODE="1")
    repo.record("rule", "guard", enforcement="strict", checks=[{"forbid_command": "rm"}])
    repo.write(
        {f".pathrule/rules/{EDIT}.md": rules(repo)[EDIT].replace("status:", "supersedes: [guard]\nstatus:")}
    )
    assert "Draft 2 of 2" in in_a_terminal(repo, ["strict\n", "strict\n"])
    assert "status: draft" in rules(repo)[EDIT] and "deprecated" not in rules(repo)["guard"]
