import pytest

from tests.support.importing import notes, read_files

SKILL = "---\nname: ship\ndescription: Ship it: safely\n{}---\nSteps.\n"


@pytest.mark.parametrize(
    ("folder", "header", "paths"),
    [
        *(
            (f".{tool}", "", (".",))
            for tool in ("claude", "agents", "cursor", "codex", "github", "windsurf", "kiro")
        ),
        (".clinerules", "", (".",)),
        ("pkg/.claude", "", ("pkg",)),
        (".claude", "paths: a/**, b/**\n", ("a/**", "b/**")),
        ("pkg/.claude", "paths: [a/**]\n", ("pkg/a/**",)),
        (".claude", "disable-model-invocation: true\n", ()),
    ],
)
def test_scope(repo, folder, header, paths):
    (draft,) = read_files(repo, {f"{folder}/skills/x/SKILL.md": SKILL.format(header)}).drafts
    record = draft.record
    assert (record.type, record.id, record.description, record.paths) == (
        "skill",
        "ship",
        "Ship it: safely",
        paths,
    )


def test_a_skill_without_a_header_is_named_after_its_folder(repo):
    found = read_files(repo, {".claude/skills/ship/skill.md": "# Shipping\n\nShips the\nsite.\n\nSteps."})
    assert (found.drafts[0].record.id, found.drafts[0].record.description) == ("ship", "Ships the site.")
    assert "no `name`" in notes(found) and "no `description`" in notes(found)


def test_a_linked_skill_comes_once_with_its_files(repo):
    own = {"run.sh": b"echo", "logo.png": b"\0\1", "AGENTS.md": b"Text.", "sub/SKILL.md": b"Text."}
    repo.write({f".agents/skills/ship/{name}": data for name, data in {**own, ".env": b"KEY=1"}.items()})
    (repo.root / ".agents/skills/ship/run.sh").chmod(0o755)
    files = {".gitignore": ".env", ".agents/skills/ship/SKILL.md": SKILL.format("tools: Read\nturns: 5\n")}
    found = read_files(
        repo, files, {".claude/skills": "../.agents/skills", ".cursor/skills/x": "../../.claude/skills/ship"}
    )
    (draft,) = found.drafts
    assert (draft.files, draft.executable, draft.extra) == (own, {"run.sh"}, {"tools": "Read", "turns": 5})
    assert len(draft.record.sources) == 3
    assert ".env is left out: it is personal" in notes(found)


def test_a_stray_skill_file_does_not_swallow_the_skills(repo):
    found = read_files(
        repo, {".claude/skills/SKILL.md": "Index.", ".claude/skills/x/SKILL.md": SKILL.format("")}
    )
    assert [draft.record.id for draft in found.drafts] == ["ship"]
    assert notes(found) == "skipped .claude/skills/SKILL.md: a skill needs a folder of its own"


def test_a_supporting_file_that_is_taken_for_a_link_is_named(repo):
    files = {"SKILL.md": SKILL.format(""), "latest": "v2.md", "v2.md": "Two."}
    found = read_files(repo, {f".claude/skills/x/{name}": text for name, text in files.items()})
    assert (
        notes(found) == "guessed .claude/skills/x/latest: it holds only a path, and is read as a link to it"
    )
