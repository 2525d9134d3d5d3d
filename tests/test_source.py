"""What the linters cannot say about the source."""

import re
from pathlib import Path

import pathrule

POSSESSIVE_GROUP = re.compile(r"(?<![\\(])\)(?:[*+?]|\{+\d*,\d*\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Debian 12 has, matches `(?:ab?c)*+` wrongly. `(?>(?:ab?c)*)` is right."""
    files = Path(pathrule.__file__).parent.rglob("*.py")
    assert [file.name for file in files if POSSESSIVE_GROUP.search(file.read_text("utf-8"))] == []
