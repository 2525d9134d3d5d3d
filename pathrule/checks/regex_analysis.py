"""What can be told from a regular expression without running it, since running one may take for ever.

This reads `re`'s private parse tree. For what it does not understand, such as a back-reference,
every answer is the cautious one.
"""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

_MOST_STATES = 5000
_MOST_SPELLED_OUT = 64
_CHARACTER_FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
_OTHER_NOTATIONS = {
    r"\A/.+/[gimsx]+\Z": "takes its slashes literally; leave them out, and write (?i) to ignore case",
    r"\[:[a-z]+:\]": r"has a POSIX class, which Python does not know; write \s, \d or \w",
    r"(?<!\\)\\\\(?:\.|[sdw][+*])": "looks for a real backslash; write each backslash once",
    "\x08": r"has a backspace where \b was probably meant; put it in single quotes",
}


class _NotUnderstood(Exception):
    pass


_FAILURES = (_NotUnderstood, AttributeError, TypeError, ValueError, RecursionError, re.error)


class _Character(NamedTuple):
    """Matches one character. `item` is that of the parse tree."""

    item: tuple[Any, Any]
    flags: int


class _Condition(NamedTuple):
    """An anchor or a look-around. It matches no character."""

    name: str
    flags: int
    body: _Nodes = ()


class _Choice(NamedTuple):
    branches: tuple[_Nodes, ...]


class _Repeat(NamedTuple):
    body: _Nodes
    least: int
    most: float
    is_lazy: bool


_Nodes = tuple[_Character | _Condition | _Choice | _Repeat, ...]


class _Step(NamedTuple):
    """One way on: if the conditions hold, take a character and go on with the rest. None ends a match."""

    conditions: frozenset[_Condition]
    character: _Character | None
    rest: _Nodes


def is_included(pattern: str, others: Sequence[str]) -> bool:
    """Whether each match of the pattern is surely, as a whole, a match of one of the others."""
    if any(other == pattern or other.startswith(f"{pattern}|") for other in others):
        return True
    nodes = _read(pattern)
    readable = [each for each in map(_read, others) if each is not None]
    try:
        return nodes is not None and _is_included(nodes, readable)
    except _FAILURES:
        return False


def flaws(pattern: str) -> Iterator[str]:
    """Why the pattern may miss the text that it was written for."""
    yield from (flaw for sign, flaw in _OTHER_NOTATIONS.items() if re.search(sign, pattern))
    try:
        if (nodes := _read(pattern)) is None:
            return
        if not _can_match(nodes):
            yield "can never match; put a backslash before a literal ^ or $"
        elif any(not step.conditions and step.character is None for step in _steps(nodes)):
            yield "matches every text, even an empty one; look for a stray |, * or ?"
    except _FAILURES:
        return


def _is_included(nodes: _Nodes, others: list[_Nodes]) -> bool:
    """Walk every path through the pattern, and follow along in the others."""
    waiting: list[tuple[_Nodes, tuple[tuple[_Nodes, ...], ...]]]
    waiting = [(nodes, tuple((other,) for other in others))]
    seen = set(waiting)
    for own, followers in waiting:
        # After an empty match, `re` looks for a longer one at the same place.
        for step in _steps(own) if own == nodes else _open_steps((own,), None):
            ways = [_open_steps(rests, step.conditions) for rests in followers]
            if step.character is None:
                if not any(each.character is None for steps in ways for each in steps):
                    return False
            elif (state := (step.rest, tuple(_after(step.character, each) for each in ways))) not in seen:
                if len(seen) > _MOST_STATES or not any(state[1]):
                    return False
                seen.add(state)
                waiting.append(state)
    return True


def _open_steps(rests: tuple[_Nodes, ...], known: frozenset[_Condition] | None) -> list[_Step]:
    """The steps whose conditions follow from the `known` ones, or all for None.

    `re` takes the first way that ends a match, so those after it are never tried.
    """
    steps = []
    for step in (step for rest in rests for step in _steps(rest)):
        holds = all(any(_implies(given, each) for given in known or ()) for each in step.conditions)
        if holds or known is None:
            steps.append(step)
        if holds and step.character is None:
            break
    return steps


def _after(character: _Character, steps: list[_Step]) -> tuple[_Nodes, ...]:
    rests = (step.rest for step in steps if step.character and _accepts(step.character, character))
    return tuple(dict.fromkeys(rests))


def _implies(known: _Condition, wanted: _Condition) -> bool:
    if known == wanted or (known.name, known.flags) != (wanted.name, wanted.flags):
        return known == wanted
    inner, outer = (wanted, known) if known.name.startswith("ASSERT_NOT") else (known, wanted)
    return _is_included(inner.body, [outer.body])


def _can_match(nodes: _Nodes) -> bool:
    """False if a `^` or `$` stands in the middle of a line on every path."""
    waiting = [(nodes, True)]
    seen = set(waiting)
    for rest, may_start_a_line in waiting:
        for step in _steps(rest):
            names = {condition.name for condition in step.conditions}
            if "AT_BEGINNING" in names and not may_start_a_line:
                continue
            if step.character is None or len(seen) > _MOST_STATES:
                return True
            state = step.rest, bool(_compiled(step.character).match("\n"))
            if state not in seen and (state[1] or "AT_END" not in names):
                seen.add(state)
                waiting.append(state)
    return False


@lru_cache(maxsize=_MOST_STATES)
def _steps(nodes: _Nodes) -> tuple[_Step, ...]:
    """The ways to begin a match, in the order in which `re` tries them."""
    if not nodes:
        return (_Step(frozenset(), None, ()),)
    first, rest = nodes[0], nodes[1:]
    if isinstance(first, _Character):
        return (_Step(frozenset(), first, rest),)
    if isinstance(first, _Condition):
        return tuple(step._replace(conditions=step.conditions | {first}) for step in _steps(rest))
    if isinstance(first, _Choice):
        ways = [(*branch, *rest) for branch in first.branches]
    else:
        again = first._replace(least=max(first.least - 1, 0), most=first.most - 1)
        ways = [(*first.body, again, *rest)] if first.most else []
        if not first.least:
            ways.insert(0 if first.is_lazy else 1, rest)
    steps = tuple(dict.fromkeys(step for way in ways for step in _steps(way)))
    if len(steps) > _MOST_STATES:
        raise _NotUnderstood
    return steps


@lru_cache(maxsize=_MOST_STATES)
def _accepts(outer: _Character, inner: _Character) -> bool:
    """Whether `outer` matches each character that `inner` does."""
    if outer == inner:
        return True
    operator, value = inner.item
    if str(operator) == "LITERAL" and not inner.flags & re.IGNORECASE:
        return bool(_compiled(outer).match(chr(value)))
    # ASCII alone settles most cases, and at once.
    left_over = (_compiled(outer).sub("", _characters(end)) for end in (128, sys.maxunicode + 1))
    return not any(map(_compiled(inner).search, left_over))


@cache
def _characters(end: int) -> str:
    return "".join(map(chr, range(end)))


@lru_cache(maxsize=_MOST_STATES)
def _compiled(character: _Character) -> re.Pattern[str]:
    tree = re._parser.parse("", character.flags)  # type: ignore[attr-defined]
    tree.append(character.item)
    return re._compiler.compile(tree, character.flags)  # type: ignore[attr-defined,no-any-return]


def _read(pattern: str) -> _Nodes | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = re._parser.parse(pattern, re.MULTILINE)  # type: ignore[attr-defined]
        return tuple(_nodes(tree, tree.state.flags))
    except _FAILURES:
        return None


def _nodes(tree: Any, flags: int) -> Iterator[_Character | _Condition | _Choice | _Repeat]:
    for operator, value in tree:
        name = str(operator)
        if name == "IN" and (members := _members(value)):
            yield _Choice(tuple((_Character(member, flags & _CHARACTER_FLAGS),) for member in members))
        elif name in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            yield _Character((operator, tuple(value) if name == "IN" else value), flags & _CHARACTER_FLAGS)
        elif name == "AT":
            yield _Condition(str(value), flags & (re.MULTILINE | re.ASCII))
        elif name in ("ASSERT", "ASSERT_NOT"):
            yield _Condition(f"{name} {value[0]}", 0, tuple(_nodes(value[1], flags)))
        elif name == "BRANCH":
            yield _Choice(tuple(tuple(_nodes(branch, flags)) for branch in value[1]))
        elif name == "SUBPATTERN" and not value[1] & re.UNICODE:
            yield from _nodes(value[3], (flags | value[1]) & ~value[2])
        elif name in ("MAX_REPEAT", "MIN_REPEAT") and (value[2].getwidth()[0] or value[1] == 1):
            most = float("inf") if str(value[1]) == "MAXREPEAT" else value[1]
            yield _Repeat(tuple(_nodes(value[2], flags)), value[0], most, name == "MIN_REPEAT")
        else:
            raise _NotUnderstood


def _members(items: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """The characters of a small class such as `[jt]`, which is also how `re` reads `j|t`."""
    is_plain = all(str(operator) == "LITERAL" for operator, _ in items)
    return items if is_plain and len(items) <= _MOST_SPELLED_OUT else []
