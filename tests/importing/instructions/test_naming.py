import pytest

from pathrule.importing.instructions.classifying import gives_orders
from pathrule.importing.instructions.naming import name_of
from pathrule.records.names import slug

TEXT = "## Heading\n\n- Prefer snapshots to [many](https://example.com/a) asserts.\n"


@pytest.mark.parametrize(
    ("title", "base", "expected"),
    [
        ("Project instructions: Error handling", "", "error-handling"),
        ("Testing: Running in a worktree", "", "testing-running-in-a-worktree"),
        ("Guidelines: Naming", "pkg/models", "models-naming"),
        ("Naming", "", "naming-prefer-snapshots-many-asserts"),
        ("Testing Guidelines: Best Practices (3)", "tests", "tests-prefer-snapshots-many-asserts"),
        ("services/api instructions", "services/api", "api-prefer-snapshots-many-asserts"),
        ("Guide: 2. Docs redirects", "docs", "docs-redirects"),
    ],
)
def test_an_id_says_where_and_what(title, base, expected):
    assert slug(name_of(title, TEXT, base)) == expected


@pytest.mark.parametrize(
    ("text", "is_rule"),
    [
        ("We have a formatter. It is quick.\n\n**ALWAYS** run `cargo fmt`.", True),
        ("- **Forms**: never drop a label", True),
        ("Ids must be unique.", True),
        ("- Use ULIDs.\n- Prefer pure functions.\n- The store is SQLite.", True),
        ("The hook is never called twice. Debuggers don't receive it.", False),
        ("## Never mind\n\n```\n# do not edit\n```\nThe `must` helper panics.", False),
        ("The API is in Go. It has three parts. Use it well.", False),
    ],
)
def test_orders_make_a_rule_and_descriptions_a_memory(text, is_rule):
    assert gives_orders(text) is is_rule
