import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pathrule.checks.required_literals import analyse


@pytest.mark.parametrize(
    ("pattern", "literal", "needles"),
    [
        (r"console\.log\(", "console.log(", ("console.log(",)),
        (r"\btok_\d+", "", ("tok_",)),
        (r"(TODO|FIXME):?", "", ("TODO", "FIXME")),
        (r"(abc)?d", "", ("d",)),
        (r"(?i)secret", "", ()),
        (r"(?i:secret)", "", ()),
        (r"a|\d", "", ()),
        (r"(?!safe)", "", ()),
    ],
)
def test_a_patterns_plain_strings_are_found(pattern, literal, needles):
    assert analyse(pattern) == (literal, needles)


PIECES = ["a", "b", "ab", "B", "(", ")", "|", "?", "*", "+", ".", "(?i:", "(?!", "(?=", "{0}", "^", "[ab]"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join), st.text("abAB\n", max_size=6))
def test_a_text_without_a_required_literal_never_matches(pattern, text):
    try:
        found = re.search(pattern, text, re.MULTILINE)
    except re.error:
        assume(False)
    _, needles = analyse(pattern)
    assert not (found and needles) or any(needle in text for needle in needles)
