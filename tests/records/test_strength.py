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
