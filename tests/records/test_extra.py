import pytest

from pathrule.records.extra import extra_in


@pytest.mark.parametrize(
    ("header", "extra"),
    [
        ("name: x\npath: a\nforbid_tool: b\nmetadata: {source: a.md, status: draft}", {}),
        (
            "turns: 5\nversion: 1.10\nopen: true\nword: 'true'",
            {"turns": 5, "version": "1.10", "open": True, "word": "true"},
        ),
        (
            "paths: a\nscope: project\nfiles: [b]",
            {"original_scope_field": "project", "original_files_field": ["b"]},
        ),
        (
            "name: other\nmetadata: {paths: a, scope: user, type: tool}",
            {"name": "other", "metadata": {"original_scope_field": "user", "original_type_field": "tool"}},
        ),
    ],
)
def test_every_key_that_the_record_does_not_hold_is_extra(header, extra):
    assert extra_in(f"---\n{header}\n---\n".encode(), "x") == extra
