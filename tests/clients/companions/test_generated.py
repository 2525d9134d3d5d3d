import pytest

from pathrule.clients.companions.generated import BEGIN, COMPANIONS, END, is_ours, without_our_block
from pathrule.clients.companions.text import loaded_at_start
from pathrule.index.refresh import build_in_memory
from tests.support.cli import pathrule


@pytest.mark.parametrize(
    ("path", "ours"),
    [
        (".pathrule/rules/x.md", True),
        (".devin/rules/pathrule-guide.md", True),
        (".windsurf/rules/pathrule-rule-x.part2.md", True),
        (".cursor/rules/pathrule-memory-x.mdc", True),
        (".github/instructions/pathrule-skill-x.instructions.md", True),
        (".cursor/rules/pathrule-notes.mdc", False),
        (".cursor/rules/pathrule-rule-x.py", False),
        ("src/rules/pathrule-rule-x.md", False),
        ("AGENTS.md", False),
        ("", False),
    ],
)
def test_our_files_are_known_by_their_paths(path, ours):
    assert is_ours(tuple(filter(None, path.split("/")))) == ours


def test_only_a_whole_block_in_an_instruction_file_is_skipped():
    text = f"a\n{BEGIN}\nb\n{END}\nc\n"
    assert without_our_block(("AGENTS.md",), text) == "a\n\n\n\nc\n"
    assert without_our_block(("src", "app.py"), text) == text
    assert without_our_block(("AGENTS.md",), f"{BEGIN}\nb\n") == f"{BEGIN}\nb\n"


def loaded(repo, companion):
    entries = build_in_memory(str(repo.root)).entries()
    return {entry.id for entry in entries if loaded_at_start(entry, (companion,))}


@pytest.mark.parametrize("companion", COMPANIONS)
def test_a_record_is_loaded_at_start_only_as_it_is_now(repo, companion):
    repo.record("rule", "everywhere", "One.\n\nTwo.")
    repo.record("rule", "scoped", paths=["src"])
    repo.record("rule", "nowhere", paths=[])
    assert loaded(repo, companion) == set()
    pathrule(repo.root, "sync", "--add", companion)
    scoped = {"scoped"} if companion == "agents" else set()
    assert loaded(repo, companion) == {"everywhere"} | scoped
    assert not any(loaded(repo, other) for other in COMPANIONS if other != companion)
    for body in ("One.", "One.\n\nTwo. Three."):
        repo.record("rule", "everywhere", body)
        assert loaded(repo, companion) == scoped


def test_what_codex_does_not_read_is_not_loaded(repo):
    repo.record("rule", "first")
    repo.record("rule", "second", "x" * 33_000)
    assert "Codex reads no further" in pathrule(repo.root, "sync", "--add", "agents").err
    assert loaded(repo, "agents") == {"first"}
    repo.write({"AGENTS.override.md": "Other."})
    assert loaded(repo, "agents") == set()
