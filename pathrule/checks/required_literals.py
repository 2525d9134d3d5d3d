"""Finds the plain strings in a pattern, so that the hook can clear most texts without loading `re`."""

from __future__ import annotations

import re
from typing import Any

_MOST_LITERALS = 64


def analyse(pattern: str) -> tuple[str, tuple[str, ...]]:
    """The pattern as a plain string, if it is one; and strings of which every match holds one.

    This reads `re`'s private parse tree. Where that fails, the answer is empty and the pattern always runs.
    """
    try:
        tree = re._parser.parse(pattern, re.MULTILINE)  # type: ignore[attr-defined]
        if tree.state.flags & re.IGNORECASE:
            return "", ()
        literals = _required(tree)
        is_literal = all(str(operator) == "LITERAL" for operator, _ in tree)
    except (AttributeError, TypeError, ValueError, RecursionError, re.error):
        return "", ()
    return "".join(literals) if is_literal else "", literals


def _required(sequence: Any) -> tuple[str, ...]:
    """Strings of which every match of the sequence holds one.

    Every step has to match, so any step's strings will do. The longest clear the most texts.
    """
    options: list[tuple[str, ...]] = []
    run = ""
    for operator, value in sequence:
        if str(operator) == "LITERAL":
            run += chr(value)
        else:
            options += [(run,) if run else (), _within(str(operator), value)]
            run = ""
    options.append((run,) if run else ())
    return max(options, key=lambda literals: min(map(len, literals), default=0))


def _within(operator: str, value: Any) -> tuple[str, ...]:
    if operator == "SUBPATTERN" and not value[1] & re.IGNORECASE:
        return _required(value[3])
    if operator.endswith("_REPEAT") and value[0] > 0:
        return _required(value[2])
    if operator == "BRANCH":
        branches = [_required(branch) for branch in value[1]]
        literals = tuple(literal for branch in branches for literal in branch)
        return literals if all(branches) and len(literals) <= _MOST_LITERALS else ()
    return ()
