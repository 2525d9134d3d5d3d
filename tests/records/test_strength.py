from dataclasses import replace

import pytest

from pathrule.checks.kinds import new_check
from pathrule.records.model import Record
from pathrule.records.scopes import is_within
from pathrule.records.strength import weakens

GUARD = new_check("protect", operations=("create", "modify"), unless_command=("make",))
TEXT = new_check("forbid_text", "x")
RULE = Record(
    "r", "rule", "R", "", paths=("src/gen",), exclude=("*.md",), enforcement="strict", checks=(GUARD, TEXT)
)


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "memory"},
        {"status": "draft"},
        {"enforcement": "ask"},
        {"layer": "personal"},
        {"paths": ()},
        {"paths": ("src/gen/*.ts",)},
        {"exclude": ("*.md", "src/gen/a")},
        {"checks": (GUARD,)},
        {"checks": (GUARD, new_check("forbid_text", "xx"))},
        {"checks": (GUARD.replace(operations=("create",)), TEXT)},
        {"checks": (GUARD.replace(committed_only=True), TEXT)},
        {"checks": (GUARD.replace(unless_command=("make", "sed")), TEXT)},
    ],
)
def test_what_weakens_a_rule(fields):
    assert weakens(RULE, replace(RULE, **fields))


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "New", "body": "Clearer.", "priority": "low"},
        {"paths": ("src", "lib")},
        {"exclude": ("docs/a.md",)},
        {"checks": (TEXT, new_check("protect", operations=("create", "modify", "delete")))},
    ],
)
def test_what_does_not(fields):
    assert weakens(RULE, replace(RULE, **fields)) == ""


WIDER = [
    ("forbid_command", "git push * master", "git push * main|master"),
    ("forbid_command", "git push --force origin", "git push --force|-f"),
    ("forbid_command", "npm install", "npm|yarn *"),
    ("forbid_command", "npm install zod", "npm install"),
    ("forbid_command", "git push * release-1", "git push * release-*"),
    ("forbid_command", "git push --force", "git push --force*"),
    ("forbid_command", "rm -rf", "rm -r"),
    ("forbid_command", "git commit -m *WIP*", "git commit -m|--message *WIP*"),
    ("forbid_command", "git commit -m *WIP*", "git commit -m"),
    ("forbid_command", "npm add", ["npm add", "npm ci"]),
    ("forbid_tool", "mcp__db__drop", "mcp__db__{drop,wipe}"),
    ("forbid_tool", "mcp__db__drop_*", "WebFetch|mcp__db__*"),
    ("forbid_text", "TODO", "FIXME|TODO"),
    ("forbid_text", "TODO", "(?i)todo"),
    ("forbid_text", r"console\.log\(", r"console\.(warn|log)\("),
    ("forbid_text", r"console\.log\(", r"console\.\w+\s*\("),
    ("forbid_text", r"\b(var|let)\b", r"\b(const|let|var)\b"),
    ("forbid_text", r"^print\(", r"print\("),
    ("forbid_text", r"key-[0-9]{8}", r"key-\w{4,}"),
    ("forbid_text", r"@(?!main|v\d)\S+", r"@(?!main)\S+"),
    ("forbid_text", r"(a)\1", r"(a)\1|b"),
]


def is_kept(kind, old, new):
    olds, news = ([new_check(kind, each) for each in ([x] if isinstance(x, str) else x)] for x in (old, new))
    return all(check.is_kept_by(news) for check in olds)


@pytest.mark.parametrize(("kind", "narrow", "wide"), WIDER)
def test_a_wider_ban_keeps_a_narrower_one_and_never_the_reverse(kind, narrow, wide):
    assert is_kept(kind, narrow, wide)
    assert not is_kept(kind, wide, narrow)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("forbid_command", "npm add|ci", ["npm add", "npm ci"]),
        ("forbid_command", "rm -r -f", "rm -fr"),
        ("forbid_tool", "A|B", ["B", "A"]),
        ("forbid_text", "ab|cd", ["cd", "ab"]),
        ("require_text", "MIT|BSD", "(BSD|MIT)"),
    ],
)
def test_another_spelling_keeps_a_check(kind, old, new):
    assert is_kept(kind, old, new)
    assert is_kept(kind, new, old)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("forbid_command", "git push origin main", "git push main"),
        ("forbid_command", "git push --force", "git push *"),
        ("forbid_command", "git push --help", "git push"),
        ("forbid_command", "git push --dry-run", "git push"),
        ("forbid_command", "npm install", "npm"),
        ("forbid_command", "find -delete", "find -d"),
        ("forbid_command", "rm -rf", "rm -rf*"),
        ("forbid_command", "git checkout --", "git checkout -*"),
        ("forbid_tool", "a*", "a?"),
        ("forbid_text", r"console\.log", r"console\."),
        ("forbid_text", r"console\.log", r"console|console\.log"),
        ("forbid_text", r"\d", "[0-9]"),
        ("forbid_text", r"a\sb", "a.b"),
        ("forbid_text", "ab", "a(?!b)b"),
        ("require_text", "MIT", "MIT|BSD"),
        ("require_text", "MIT|BSD", "MIT"),
    ],
)
def test_what_only_looks_wider_keeps_nothing(kind, old, new):
    assert not is_kept(kind, old, new)


def test_an_exemption_may_shrink_and_not_grow():
    narrow, wide = GUARD.replace(unless_command=("make gen",)), GUARD
    assert wide.is_kept_by([narrow])
    assert not narrow.is_kept_by([wide])


def test_only_a_rule_that_stops_calls_can_be_weakened():
    assert weakens(RULE, None) == "removes the rule"
    assert weakens(replace(RULE, enforcement="advisory"), None) == ""


@pytest.mark.parametrize(
    ("inner", "outer", "expected"),
    [
        (".env", "**/.env", True),
        ("src/**/*.ts", "*.ts", True),
        ("*.{ts,js}", "*.ts", False),
        ("*.ts", "./*.ts", False),
        ("**/a", "*/a", False),
        ("a/*", "a/?", False),
        ("src/**/a", "src/a", False),
    ],
)
def test_a_scope_is_within_another_only_if_that_is_sure(inner, outer, expected):
    assert is_within(inner, [outer]) is expected
