import pytest

from tests.support.claude import Claude
from tests.support.cli import pathrule

TEXT = "# Money\n\nAmounts are whole cents, never floats. ZQCENTS\n"
FOR_COPILOT = f"---\napplyTo: 'lib/**, src/*.{{py,pyi}}'\n---\n{TEXT}"
ALWAYS_IN_CURSOR = f"---\nalwaysApply: true\n---\n{TEXT}"


def is_pushed(client, **fields):
    told = client.play("start", **fields).context + client.play("read", "src/a.py", **fields).context
    return "ZQCENTS" in told


@pytest.fixture
def imported(repo):
    def take_in(files):
        repo.write({"src/a.py": "", ".pathrule/config.toml": "format = 1\n", **files})
        pathrule(repo.root, "import")

    return take_in


@pytest.mark.parametrize(
    ("files", "loaded_by", "not_by"),
    [
        ({"CLAUDE.md": TEXT}, "claude copilot opencode", "codex gemini vscode cursor devin"),
        ({"AGENTS.md": TEXT}, "claude codex copilot vscode opencode cursor devin", "gemini"),
        ({"AGENTS.md": TEXT, "CLAUDE.md": "Be brief.\n"}, "codex", "claude"),
        ({"AGENTS.md": TEXT, "CLAUDE.md": "@AGENTS.md\n"}, "claude", ""),
        ({"AGENTS.md": TEXT, "CLAUDE.md": "```\n@AGENTS.md\n```\n"}, "", "claude"),
        ({"AGENTS.md": TEXT, "AGENTS.override.md": "Be brief.\n"}, "opencode", "codex"),
        ({"AGENTS.md": f"<!-- {'x' * 33_000} -->\n\n{TEXT}"}, "opencode", "codex"),
        ({"GEMINI.md": TEXT}, "gemini", "claude"),
        ({".github/copilot-instructions.md": TEXT}, "copilot vscode", "claude"),
        ({"src/CLAUDE.md": TEXT}, "claude copilot opencode", "codex gemini vscode cursor"),
        ({"src/AGENTS.md": TEXT}, "claude copilot opencode", "codex"),
        ({"src/AGENTS.md": TEXT, "CLAUDE.md": "Be brief.\n"}, "copilot", "claude"),
        ({"src/GEMINI.md": TEXT}, "gemini", "claude"),
        ({".github/instructions/a.instructions.md": FOR_COPILOT}, "copilot", "claude vscode"),
        ({".claude/rules/money.md": TEXT}, "claude", "codex"),
        ({".claude/rules/money.md": f"---\npaths: [src]\n---\n{TEXT}"}, "claude copilot", "codex"),
        ({".cursor/rules/money.mdc": ALWAYS_IN_CURSOR}, "cursor", "claude"),
        ({".cursor/rules/money.mdc": f"---\nglobs: src/**\n---\n{TEXT}"}, "", "cursor"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_a_client_is_not_pushed_a_copy_of_what_it_loads(
    imported, play_as, monkeypatch, files, loaded_by, not_by
):
    imported(files)
    for name in f"{loaded_by} {not_by}".split():
        monkeypatch.delenv("COPILOT_CLI", raising=False)
        assert is_pushed(play_as(name)) is (name in not_by.split()), name


def test_the_launch_folder_decides(imported, play_as, repo):
    imported({"src/AGENTS.md": TEXT})
    assert not is_pushed(play_as("codex", "src"))
    assert is_pushed(play_as("codex"), cwd=str(repo.root / "src"))


def test_an_editor_opened_on_a_subfolder_is_pushed_the_roots_file(imported, play_as):
    imported({"AGENTS.md": TEXT})
    assert [is_pushed(play_as(name, "src")) for name in ("codex", "cursor")] == [False, True]


def test_claude_code_in_a_subfolder_has_the_roots_rules(imported, play_as):
    imported({".claude/rules/money.md": TEXT})
    assert not is_pushed(play_as("claude", "src"))


def test_a_subagent_is_pushed_what_its_type_may_not_load(imported, play_as):
    imported({"CLAUDE.md": TEXT})
    kinds = ("Explore", "reviewer", "", "general-purpose")
    pushed = [is_pushed(play_as("claude"), agent_id="a1", agent_type=kind) for kind in kinds]
    assert pushed == [True, True, True, False]


def test_a_skill_that_the_client_lists_is_not_offered_but_comes_when_named(imported, play_as):
    imported({".claude/skills/pay/SKILL.md": "---\nname: pay\ndescription: ZQCENTS\n---\nZQSTEPS\n"})
    assert [is_pushed(play_as(name)) for name in ("claude", "opencode", "gemini")] == [False, False, True]
    assert "ZQSTEPS" in play_as("claude").prompt("::pay").context


def test_copilot_is_not_pushed_a_companion_that_it_loads_on_a_read(repo, play_as):
    repo.write({"src/a.py": ""})
    repo.record("rule", "cents", "ZQCENTS", paths=["src"])
    pathrule(repo.root, "sync", "--add", "copilot")
    assert not is_pushed(play_as("copilot"))
    repo.record("rule", "cents", "ZQCENTS, as the companion does not say yet", paths=["src"])
    assert is_pushed(play_as("copilot"))


@pytest.mark.parametrize("change", [lambda file: file.unlink(), lambda file: file.write_bytes(b"# Money\n")])
def test_a_record_is_pushed_once_its_source_no_longer_says_it(imported, play_as, repo, change):
    imported({"CLAUDE.md": TEXT})
    change(repo.root / "CLAUDE.md")
    assert is_pushed(play_as("claude"))


@pytest.mark.parametrize(
    ("companion", "loaded_by", "not_by"),
    [("agents", "codex", "gemini"), ("cursor", "cursor", "codex"), ("copilot", "vscode", "cursor")],
)
def test_a_client_is_not_pushed_what_a_companion_has_always_on(repo, play_as, companion, loaded_by, not_by):
    repo.record("rule", "cents", "ZQCENTS")
    pathrule(repo.root, "sync", "--add", companion)
    assert [is_pushed(play_as(name)) for name in (loaded_by, not_by)] == [False, True]


def test_devin_is_pushed_only_what_its_companion_does_not_have_always_on(repo, play_as):
    repo.record("rule", "english", "ZQROOT")
    repo.record("memory", "cents", "ZQCENTS", paths=["src"])
    pathrule(repo.root, "init", "--client", "devin")
    client = play_as("devin")
    assert "ZQROOT" not in client.play("start").context
    assert is_pushed(client)


@pytest.mark.parametrize(
    "files",
    [
        {".claude/rules/sub/a.md": "ZQLOADED\n"},
        {"CLAUDE.md": "See @docs/a.md for more.\n", "docs/a.md": "ZQLOADED\n"},
    ],
    ids=["subfolder", "mid-sentence"],
)
def test_nested_rules_and_imports_count_as_loaded_until_they_are_commented_out(repo, files):
    repo.write({".pathrule/config.toml": "format = 1\n", **files})
    pathrule(repo.root, "import")
    assert "ZQLOADED" not in Claude(repo).start().context
    repo.write({name: f"<!--\n{text}-->\n" for name, text in files.items()})
    assert "ZQLOADED" in Claude(repo).start().context
