"""Finds the plain strings in a pattern, so that the hook can clear most texts without loading `re`."""

from __future__ import annotations

import re
from typing import Any

_MOST_NEEDLES = 64


def analyse(pattern: str) -> tuple[str, tuple[str, ...]]:
    """The pattern as a plain string, if it is one; and strings of which every match holds one.

    This reads `re`'s private parse tree. Where that fails, the answer is empty and the pattern always runs.
    """
    try:
        tree = re._parser.parse(pattern, re.MULTILINE)  # type: ignore[attr-defined]
        if tree.state.flags & re.IGNORECASE:
            return "", ()
        needles = _needles(tree)
        is_literal = all(str(operator) == "LITERAL" for operator, _ in tree)
    except (AttributeError, TypeError, ValueError, RecursionError, re.error):
        return "", ()
    return "".join(needles) if is_literal else "", needles


def _needles(sequence: Any) -> tuple[str, ...]:
    """Each step of a sequence must match, so the step with the longest strings speaks for all."""
    options: list[tuple[str, ...]] = []
    run = ""
    for operator, value in sequence:
        if str(operator) == "LITERAL":
            run += chr(value)
        else:
            options += [(run,) if run else (), _within(str(operator), value)]
            run = ""
    options.append((run,) if run else ())
    return max(options, key=lambda needles: min(map(len, needles), default=0))


def _within(operator: str, value: Any) -> tuple[str, ...]:
    if operator == "SUBPATTERN" and not value[1] & re.IGNORECASE:
        return _needles(value[3])
    if operator.endswith("_REPEAT") and value[0] > 0:
        return _needles(value[2])
    if operator == "BRANCH":
        branches = [_needles(branch) for branch in value[1]]
        needles = tuple(needle for branch in branches for needle in branch)
        return needles if all(branches) and len(needles) <= _MOST_NEEDLES else ()
    return ()
