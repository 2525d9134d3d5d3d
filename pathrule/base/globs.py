"""Path patterns, matched without `re`.

A scope as users write it is translated once, when the cache is built, into patterns: tuples of
segments with the braces expanded. A pattern covers what it matches and all below that.
"""

from __future__ import annotations

from pathrule.base.errors import UserError

TYPE_CHECKING = False

Pattern = tuple[str, ...]
Parts = tuple[str, ...]
"""A path from the root of its work tree, split at the slashes. The root itself is ()."""

ANY_DEPTH = "**"
MAX_ALTERNATIVES = 1000


def translate(scope: str) -> list[Pattern]:
    """The patterns of one normalised scope, such as `.`, `src/api` or `*.{ts,tsx}`."""
    patterns = []
    for text in expand_braces(scope):
        segments = [segment for segment in text.split("/") if segment not in ("", ".")]
        if "/" not in text and has_wildcard(text):
            segments.insert(0, ANY_DEPTH)
        while segments[-1:] == [ANY_DEPTH] or segments[-2:] == [ANY_DEPTH, "*"]:
            segments.pop()
        patterns.append(tuple(segments))
    return list(dict.fromkeys(patterns))


def expand_braces(text: str) -> list[str]:
    """Every spelling of `a{b,c}`. Braces without a comma, or unpaired, are literal."""
    done: list[str] = []
    waiting = [text]
    while waiting:
        current = waiting.pop()
        if marks := _first_choice(current):
            head, tail = current[: marks[0]], current[marks[-1] + 1 :]
            choices = [current[marks[n] + 1 : marks[n + 1]] for n in range(len(marks) - 1)]
            waiting += [head + choice + tail for choice in reversed(choices)]
        else:
            done.append(current)
        if len(done) + len(waiting) > MAX_ALTERNATIVES:
            raise UserError(f"the braces in '{text[:80]}' give over {MAX_ALTERNATIVES} patterns; use a `*`")
    return done


def _first_choice(text: str) -> list[int]:
    """The positions of the braces and commas of the first group to close that has a comma."""
    groups: list[list[int]] = []
    for position, character in enumerate(text):
        if character == "{":
            groups.append([position])
        elif character == "," and groups:
            groups[-1].append(position)
        elif character == "}" and groups and len(marks := groups.pop()) > 1:
            return [*marks, position]
    return []


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


def literal_prefix(pattern: Pattern) -> Parts:
    """The leading segments without a wildcard: the folder or file that the pattern stays within."""
    for depth, segment in enumerate(pattern):
        if has_wildcard(segment):
            return pattern[:depth]
    return pattern


def covers(pattern: Pattern, parts: Parts) -> bool:
    """Whether the pattern matches this path or one of its parents."""
    return len(pattern) in _positions(pattern, parts)


def reaches_below(pattern: Pattern, parts: Parts) -> bool:
    """Whether the pattern could cover this folder or something inside it."""
    return bool(_positions(pattern, parts))


def _positions(pattern: Pattern, parts: Parts) -> set[int]:
    """How far into the pattern the path can lead. It stops as soon as that is the end."""
    end = len(pattern)
    positions = _past_any_depth(pattern, {0})
    for part in parts:
        if end in positions:
            break
        stay = {at for at in positions if pattern[at] == ANY_DEPTH}
        step = {at + 1 for at in positions if name_matches(pattern[at], part)}
        positions = _past_any_depth(pattern, stay | step)
    return positions


def _past_any_depth(pattern: Pattern, positions: set[int]) -> set[int]:
    for at in list(positions):
        while at < len(pattern) and pattern[at] == ANY_DEPTH:
            at += 1
            positions.add(at)
    return positions


def name_matches(wildcard: str, name: str) -> bool:
    """Match one whole name, where `*` is any run of characters and `?` any one."""
    if not has_wildcard(wildcard):
        return wildcard == name
    if wildcard[0] == "*" and not has_wildcard(wildcard[1:]):  # The usual kind, such as `*.py`.
        return name.endswith(wildcard[1:])
    at = position = 0
    star = resume = -1
    while position < len(name):
        if at < len(wildcard) and wildcard[at] == "*":
            star, resume = at, position
            at += 1
        elif at < len(wildcard) and wildcard[at] in ("?", name[position]):
            at, position = at + 1, position + 1
        elif star >= 0:
            resume += 1
            at, position = star + 1, resume
        else:
            return False
    return not wildcard[at:].strip("*")


def name_includes(wildcard: str, other: str) -> bool:
    """Whether the wildcard surely matches every name that the other does."""
    return wildcard == other or (not ("?" in wildcard and "*" in other) and name_matches(wildcard, other))


def fold(text: str, ignores_case: bool) -> str:
    """One spelling for all the ways in which a file system may give the same name."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    return text.casefold() if ignores_case else text
