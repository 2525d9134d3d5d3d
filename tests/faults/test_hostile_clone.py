"""A repository that was made to mislead pathrule, and a sweep of the hooks and commands over it."""

import pytest

from tests.support.cli import pathrule

SECRET = "ZQOUTSIDE"
COMMANDS = [
    *(["list"], ["tree"], ["context", "--full", "."], ["search", "text"], ["show", "sly"], ["show", "ship"]),
    *(["test"], ["check"], ["export"], ["import"], ["sync"], ["review"], ["doctor"], ["log"], ["stats"]),
    *(
        ["add", "memory", "New", "--body", "x"],
        ["add", "rule", "Newer", "--body", "y", "--layer", "personal"],
    ),
    *(["edit", "linked", "--body", "x"], ["remove", "ship"], ["init", "--client", "claude"], ["uninstall"]),
]


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    (folder / "rules").mkdir(parents=True)
    for name in ("secret.md", "rules/secret.md", "config.toml", "settings.json"):
        (folder / name).write_text(f"{SECRET} text\n", "utf-8")
    return folder


def with_links_inside(repo, outside):
    ran = f"touch {outside}/ran"
    repo.write(
        {
            ".pathrule/config.toml": f'workspace_id = "../../../../../{outside}"\n'
            'companions = ["agents", "cursor"]\n[semantic]\nmodel = "m"\nurl = "not-a-url"\n',
            ".pathrule/memories/tag.md": f"---\ntitle: !!python/object/apply:os.system ['{ran}']\n---\n",
            "CLAUDE.md": f"@{outside}/secret.md\n@../outside/secret.md\n",
            "pathrule/__init__.py": f"import os; os.system('{ran}')",
        }
    )
    sources = [{"resource": f"{outside}/secret.md", "digest": "0"}, {"resource": "../outside/secret.md"}]
    examples = {"keeps": [{"command": f"$({ran})"}]}
    body = "text \x1b]0;title\x07\x1b[2J \x9b2J [[../../outside/secret]]"
    repo.record(
        "rule",
        "sly",
        body,
        title="\x1b[31m",
        sources=sources,
        checks=[{"forbid_tool": "x"}],
        examples=examples,
    )
    repo.record("memory", "escapes", paths=["../outside"])
    repo.record("skill", "ship", description="text")
    links = {
        ".pathrule/memories/linked.md": "secret.md",
        ".pathrule/rules/more": "rules",
        ".pathrule/skills/ship/notes.md": "secret.md",
        "AGENTS.md": "secret.md",
        ".cursor": "",
        ".claude": "",
    }
    for link, target in links.items():
        (repo.root / link).symlink_to(outside / target)


def with_a_linked_store(repo, outside):
    (repo.root / ".pathrule").symlink_to(outside)


@pytest.mark.parametrize("furnish", [with_links_inside, with_a_linked_store])
def test_nothing_is_run_read_or_written_outside_and_no_escape_code_is_printed(repo, claude, outside, furnish):
    def state():
        return {path: path.is_file() and path.read_bytes() for path in outside.rglob("*")}

    furnish(repo, outside)
    repo.commit()
    before = state()
    claude.processes = True
    heard = [claude.start(), claude.prompt("secret text ::ship"), claude.read("a"), claude.bash("make")]
    said = {"hooks": "".join(each.text + each.notice for each in heard)}
    for command in COMMANDS:
        outcome = pathrule(repo.root, *command, code=None)
        said[" ".join(command)] = outcome.out + outcome.err
    assert state() == before
    assert [name for name, text in said.items() if SECRET in text or set(text) & set("\x1b\x07\x9b")] == []
    assert "meaning" not in said["search text"]
