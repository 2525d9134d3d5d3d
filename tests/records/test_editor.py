from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pathrule.checks.kinds import new_check
from pathrule.records.editor import edit
from pathrule.records.header.document import split
from pathrule.records.model import Example, Record, Signoff
from pathrule.records.render import render, tidy
from tests.support.records import parse, seeded

TYPED = """\
---
# Owned by billing.
Title: Money: whole cents
owner: {team: billing}
paths:
  # the service
  - ./services/billing/ # since 2020
  - *.sql # temporary
priority: High # on purpose
checks:
- forbid_text: "\\bfloat\\b"
  message: kept
# the end
---

Body.
"""


def edited(text, kind="rule", **fields):
    old, _ = parse(text, kind)
    return edit(text, old, replace(old, **fields))


@pytest.mark.parametrize(
    ("fields", "before", "after"),
    [
        ({"priority": "low"}, "High #", "low #"),
        ({"priority": "medium"}, "priority: High # on", "# on"),
        ({"title": "Cents"}, "Title: Money: whole cents", "title: Cents"),
        ({"body": "New."}, "Body.", "New."),
        ({"tags": ("a", "no")}, "# the end", "tags: [a, 'no']\n# the end"),
        ({"paths": ("services/billing", "web")}, "- *.sql # temporary", "- web\n  # temporary"),
        (
            {"checks": (new_check("forbid_text", r"\bfloat\b"), new_check("forbid_tool", "a"))},
            "kept\n",
            "kept\n- forbid_tool: a\n",
        ),
    ],
)
def test_only_the_changed_lines_change(fields, before, after):
    assert edited(TYPED, **fields) == TYPED.replace(before, after)


def test_a_file_without_a_header_gets_one():
    assert edited("# Cents\n", paths=("a",)) == "---\ntype: rule\ntitle: Cents\npaths: [a]\n---\n# Cents\n"


def test_a_title_from_the_heading_outlives_the_heading():
    assert parse(edited("---\n---\n# Cents\n", body="Other."))[0].title == "Cents"


def test_a_skills_field_stays_where_it_is():
    text = "---\nname: x\ndescription: d\npaths: a\nmetadata: {author: me} # ours\n---\n"
    expected = (
        "---\nname: x\ndescription: d\npaths: [b]\nmetadata: # ours\n  author: me\n  status: draft\n---\n"
    )
    assert edited(text, "skill", paths=("b",), status="draft") == expected


def test_other_tools_keys_are_kept_without_changing_the_record():
    extra = {"allowed-tools": ["Read"], "globs": "*.ts", "metadata": {"version": 2}}
    text = render(Record("x", "skill", "x", "Body.", description="d"), extra)
    assert parse(text, "skill")[0].paths == (".",) and not parse(text, "skill")[1]
    assert yaml.safe_load(split(text).header) == {
        "name": "x",
        "description": "d",
        "allowed-tools": ["Read"],
        "original_globs_field": "*.ts",
        "metadata": {"paths": ".", "version": "2"},
    }


AWKWARD = st.sampled_from([*"ab:#'\"\\,[]{}*&!|>-? é語😀", "no", "null", "1.0", "---", ": ", " #"])
WORDS = st.lists(AWKWARD, min_size=1, max_size=5).map("".join).map(str.strip).filter(bool)
TEXT = st.lists(AWKWARD | st.sampled_from("\n\t\x1b\u2028"), max_size=8).map("".join)
PATHS = st.lists(st.sampled_from([".", "a", "a,b", "*.{c,d}", "/*.ts", "[id]", "no", "a #b", "'q"])).map(
    tuple
)
IDS = st.lists(st.sampled_from(["a", "no", "12", "My Notes"]), max_size=2).map(tuple)
STAMPS = st.builds(Signoff, WORDS, st.sampled_from(["", "2030-01-01T00:00:00Z"]))
CHECKS = st.sampled_from(
    [
        new_check("protect", operations=("read", "delete"), committed_only=True, unless_command=("a b", "c")),
        new_check("forbid_text", r"""\b'x': "\d" #y """),
        new_check("require_text", "[a-z]"),
        new_check("forbid_command", "git push --force|-f"),
        new_check("forbid_tool", "*"),
    ]
)


def several(items):
    return st.lists(items, max_size=2).map(tuple)


def records(kind):
    return st.builds(
        Record,
        id=st.just("x"),
        type=st.just(kind),
        title=WORDS,
        body=TEXT,
        file=st.just("x.md"),
        paths=PATHS,
        exclude=PATHS,
        priority=st.sampled_from(["high", "medium"]),
        checks=several(CHECKS) if kind == "rule" else st.just(()),
        examples=several(st.builds(Example, st.booleans(), path=WORDS, text=TEXT)),
        description=WORDS,
        tags=several(WORDS),
        links=st.dictionaries(st.sampled_from(["depends_on", "see also"]), IDS),
        status=st.sampled_from(["stable", "draft"]),
        stale_after=st.sampled_from(["", "2030-01-31", "2030-01-31T10:00+02:00"]),
        generated=st.none() | STAMPS,
        verified=several(STAMPS),
        sources=several(st.fixed_dictionaries({"resource": WORDS}, optional={"digest": WORDS})),
        supersedes=IDS,
    ).map(tidy)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["rule", "skill"])
@seeded
@given(data=st.data())
def test_what_is_rendered_or_edited_reads_back_and_is_strict_yaml(kind, data):
    old, new = data.draw(records(kind)), data.draw(records(kind))
    rendered = render(old, {"owner": "me"})
    for meant, text in ((old, rendered), (new, edit(rendered, old, new))):
        record, problems = parse(text, kind)
        assert (replace(record, version=""), problems) == (meant, [])
        header = yaml.safe_load(split(text).header)
        assert header["owner"] == "me"
        assert all(isinstance(value, str) for value in header.get("metadata", {}).values())


@pytest.mark.slow
@seeded
@given(records("rule"))
def test_any_edit_of_a_lenient_header_keeps_its_comments(new):
    text = edit(TYPED, parse(TYPED)[0], new)
    assert replace(parse(text)[0], version="") == new
    for kept in (
        "# Owned by",
        "{team: billing}",
        "# the service",
        "# since 2020",
        "# temporary",
        "# on purpose",
    ):
        assert kept in text
