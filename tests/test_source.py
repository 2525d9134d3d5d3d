"""What the linters cannot say about the source."""

import ast
import re
from collections import Counter
from pathlib import Path

import pathrule
from pathrule.checks.kinds import KINDS

POSSESSIVE_GROUP = re.compile(r"(?<![\\(])\)(?:[*+?]|\{+\d*,\d*\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Debian 12 has, matches `(?:ab?c)*+` wrongly. `(?>(?:ab?c)*)` is right."""
    files = Path(pathrule.__file__).parent.rglob("*.py")
    assert [file.name for file in files if POSSESSIVE_GROUP.search(file.read_text("utf-8"))] == []


def sources():
    package = Path(pathrule.__file__).parent
    return (
        (file.relative_to(package).as_posix(), ast.parse(file.read_bytes())) for file in package.rglob("*.py")
    )


def test_no_public_class_name_is_defined_twice():
    classes = (node.name for _, tree in sources() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in Counter(classes).items() if count > 1 and name[0] != "_"] == []


def test_only_the_kinds_know_their_names():
    naming = {
        file
        for file, tree in sources()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.value in KINDS
    }
    assert {file for file in naming if not file.startswith("checks/kinds/")} == set()
