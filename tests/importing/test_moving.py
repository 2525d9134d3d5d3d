"""`pathrule import --move`."""

import os

import pytest

from pathrule.clients.companions.generated import BEGIN, END
from pathrule.records.provenance import unedited_sources
from tests.support.cli import pathrule
from tests.support.importing import CONFIG, lay_out, outcomes, run_import, saved


def committed(repo, files, links=None):
    lay_out(repo, {**CONFIG, **files}, links)
    repo.commit()


def kept(report):
    return {each["file"]: each["reason"] for each in report["kept_files"]}


def test_it_removes_sources_and_links_but_not_what_they_point_to(repo):
    files = {"AGENTS.md": "Own. @README.md", "README.md": "Read me.", "docs/a.md": "A."}
    files |= {".agents/skills/x/SKILL.md": "Steps.", ".agents/skills/x/b/c.txt": "C"}
    links = {"CLAUDE.md": "AGENTS.md", "a/AGENTS.md": "../docs/a.md", ".claude/skills": "../.agents/skills"}
    committed(repo, files, links)
    preview = run_import(repo, "--move", "--dry-run")
    assert not repo.git("status", "--porcelain")
    assert run_import(repo, "--move")["removed_files"] == preview["removed_files"]
    assert sorted(os.listdir(repo.root)) == [".git", ".pathrule", "README.md", "docs"]
    assert not any(map(unedited_sources, saved(repo).values()))


def test_it_keeps_what_git_cannot_bring_back(repo):
    committed(repo, {".gitignore": "*.local.md", **{f"{name}/CLAUDE.md": name for name in "abc"}})
    repo.git("update-index", "--assume-unchanged", "b/CLAUDE.md")
    repo.write({"CLAUDE.local.md": "Mine.", **{f"{name}/CLAUDE.md": f"{name}!" for name in "abde"}})
    repo.git("add", "e")
    report = run_import(repo, "--move")
    assert report["removed_files"] == ["c/CLAUDE.md"]
    assert list(kept(report)) == ["CLAUDE.local.md", *(f"{name}/CLAUDE.md" for name in "abde")]


def test_before_the_first_commit_nothing_goes(repo):
    repo.write({"CLAUDE.md": "Text."})
    repo.git("add", "-A")
    assert "commit it first" in kept(run_import(repo, "--move"))["CLAUDE.md"]


def test_it_keeps_what_is_still_needed(repo):
    files = {
        "AGENTS.md": f"Own.\n\n{BEGIN}\nOurs.\n{END}\n",
        "a/CLAUDE.md": "@AGENTS.md @~/mine.md",
        "a/AGENTS.md": "Text.",
        "b/CLAUDE.md": "Use ghp_" + "a1B2c3D4e5" * 4,
        "templates/CLAUDE.md": "A sample.",
        ".claude/skills/x/SKILL.md": "Run .claude/skills/x/go.sh",
        ".claude/skills/x/go.sh": "echo",
    }
    committed(repo, files)
    report = run_import(repo, "--move")
    assert not report["removed_files"] and len(kept(report)) == 6
    assert kept(report)["a/AGENTS.md"] == "a/CLAUDE.md stays, and needs it"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("CLAUDE.md", "<!-- Why. -->\n\nText."),
        ("CLAUDE.md", "Text.\n<claude-mem-context>\nSeen.\n</claude-mem-context>"),
        ("CLAUDE.md", "Před změnou".encode("cp1250")),
        (".claude/rules/a.md", "---\npaths: a/**\nImportant: words\n---\nText."),
        (".claude/rules/a.md", "---\n# Why.\npaths: a/**\n---\nText."),
    ],
)
def test_it_keeps_a_file_with_text_that_no_record_has(repo, file, text):
    committed(repo, {file: text})
    assert list(kept(run_import(repo, "--move"))) == [file]


@pytest.mark.parametrize(
    ("file", "text", "stays"),
    [
        (".claude/settings.json", '{"command": "python $DIR/.claude/skills/lint/check.py"}', True),
        (".claude/settings.local.json", r'{"command": "py .claude\\skills\\lint\\check.py"}', True),
        ("Makefile", "lint:\n\tcd .claude/skills/lint && python check.py", True),
        ("README.md", "See .claude/skills/lint/SKILL.md and .claude/skills/lint-more/a.py", False),
    ],
)
def test_it_keeps_a_skill_whose_files_are_named_elsewhere(repo, file, text, stays):
    skill = {".claude/skills/lint/SKILL.md": "Steps.", ".claude/skills/lint/check.py": "pass"}
    committed(repo, {**skill, ".gitignore": "*.local.json", file: text})
    assert (file in str(kept(run_import(repo, "--move")))) == stays
    assert (repo.root / ".claude/skills/lint/check.py").exists() == stays


def test_moved_text_outlives_a_new_file_of_the_same_name(repo):
    committed(repo, {"CLAUDE.md": "Old text."})
    run_import(repo, "--move")
    run_import(repo, files={"CLAUDE.md": "New text."})
    assert {each.body: each.status for each in saved(repo).values()} == {
        "Old text.": "stable",
        "New text.": "stable",
    }


def test_a_file_that_is_brought_back_finds_its_record(repo):
    committed(repo, {"CLAUDE.md": "Text."})
    run_import(repo, "--move")
    pathrule(repo.root, "move", "project-instructions", "src")
    repo.git("checkout", "CLAUDE.md")
    run_import(repo)
    assert [(each["outcome"], each["paths"]) for each in run_import(repo)["records"]] == [
        ("unchanged", ["src"])
    ]
    assert [unedited_sources(each) for each in saved(repo).values()] == [("CLAUDE.md",)]


def test_a_copy_that_stays_does_not_take_the_moved_scope_away(repo):
    committed(repo, {"a/AGENTS.md": "## Style\nSame."})
    run_import(repo, "--move", files={"b/AGENTS.md": "Other.\n## Style\nSame."})
    assert list(outcomes(run_import(repo)).values()) == ["unchanged"] * 2
    run_import(repo, files={"b/AGENTS.md": "Other."})
    assert {each.body: each.paths for each in saved(repo).values()} == {
        "## Style\nSame.": ("a", "b"),
        "Other.": ("b",),
    }
