"""The reader of simple YAML must agree with the full one, or hand the header over to it."""

import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathrule.records.header.full_yaml import load_full
from pathrule.records.header.strict_yaml import NotSimple, load_simple
from pathrule.records.header.values import Fields, Items
from tests.support.records import add, seeded, workspace_of

SIMPLE = [
    "",
    "title: Café, (a|b) [c] http://x\n\n# A remark.\npaths: [a/b, ./*.ts, my docs]  ",
    r"""title: 'It''s: #1'""" + "\n" + r"""tags: ["a\\b \"c\"", '', []]""",
    "generated: {by: 'human:ada', at: '2030-01-31'}\ngenerated: {}",
    "checks:\n  - protect: [read]\n    unless_command:\n    - make\n    - just\n  - {forbid_tool: a}",
    "  paths:\n  - a\n  metadata:\n      status: draft",
]
MARKS = [*"[]{},:'\"#*&!|>\\\t ?%-.\n\x85\xa0\u2028é", ": ", "- ", " #", "\n  ", "\n- ", "<<", "---", "..."]


def in_full(value):
    """With all that it remembers of how it was typed."""
    notes = (type(value), value.line, value.typed)
    if isinstance(value, Fields):
        return notes, value.repeats, [(in_full(key), in_full(item)) for key, item in value.items()]
    if isinstance(value, Items):
        return notes, [in_full(item) for item in value]
    return notes, str(value), value.quoted, value.loose


def assert_agreement(header):
    lines = header.split("\n")
    assert in_full(load_simple(lines, 2)) == in_full(load_full(lines, 2))


@pytest.mark.parametrize("header", SIMPLE)
def test_simple_headers_are_read_alike(header):
    assert_agreement(header)


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(
    st.sampled_from(SIMPLE),
    st.lists(st.tuples(st.integers(0, 100), st.integers(0, 3), st.sampled_from(["", *MARKS])), max_size=3),
)
def test_whatever_passes_for_simple_is_read_alike(header, slips):
    for at, dropped, typed in slips:
        header = header[:at] + typed + header[at + dropped :]
    with suppress(NotSimple):
        assert_agreement(header)


def test_a_build_of_what_pathrule_wrote_imports_no_heavy_library(repo):
    checks = [{"protect": ["modify"], "unless_command": "make"}, {"forbid_text": r"\bTODO: \d"}]
    add(workspace_of(repo), "Don't: ever", "rule", paths=["*.ts"], enforcement="strict", checks=checks)
    add(workspace_of(repo), "Ship", "skill", sources=[{"resource": "a.md", "digest": "12"}])
    program = (
        "import sys; from pathrule.index.refresh import build_in_memory;"
        "print(build_in_memory(sys.argv[1]).record_count, *sys.modules)"
    )
    count, *modules = repo.run(sys.executable, "-c", program, repo.root).split()
    assert count == "2" and not {"yaml", "tomlkit", "pydantic", "difflib"}.intersection(modules)
