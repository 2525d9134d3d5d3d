"""Path patterns, matched without `re`.

A scope as users write it is translated once, when the cache is built, into patterns: tuples of
segments with the braces expanded. A pattern covers what it matches and all below that.
"""

from __future__ import annotations

from pathrule.base.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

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


def anchored(scope: str) -> list[str]:
    """Spell a scope so that it can follow a folder. `*.ts` matches at any depth, and still must there."""
    depths = {each: "**/" * ("/" not in each and has_wildcard(each)) for each in expand_braces(scope)}
    if len(set(depths.values())) == 1:
        depths = {scope: next(iter(depths.values()))}
    return [depth + spelling.removeprefix("./") for spelling, depth in depths.items()]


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


def cue(pattern: Pattern) -> str:
    """Return a text that every path holds which the pattern covers. It clears most paths at once."""
    return _longest_literal(pattern[-1]) if pattern else ""


def covers(pattern: Pattern, parts: Parts) -> bool:
    """Whether the pattern matches this path or one of its parents."""
    last = pattern[-1] if pattern else ANY_DEPTH
    if last not in parts and "*" not in last and "?" not in last:
        return False
    at = position = 0
    after_any_depth = resume = -1
    while at < len(pattern):
        if pattern[at] == ANY_DEPTH:
            at += 1
            after_any_depth, resume = at, position
        elif position == len(parts):
            return False
        elif name_matches(pattern[at], parts[position]):
            at, position = at + 1, position + 1
        elif after_any_depth >= 0:
            resume += 1
            at, position = after_any_depth, resume
        else:
            return False
    return True


def reaches_below(pattern: Pattern, parts: Parts) -> bool:
    """Whether the pattern could cover this folder or something inside it."""
    for segment, part in zip(pattern, parts, strict=False):
        if segment == ANY_DEPTH:
            break
        if not name_matches(segment, part):
            return False
    return True


class LastNames:
    """The last segments of many patterns, to hold a name against all of them at once.

    If a name is not `in` them, each of the patterns covers a path of that name just if it covers its folder.
    """

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._plain = {pattern[-1] for pattern in patterns if pattern}
        wildcards = {each for each in self._plain if "*" in each or "?" in each}
        one_star = [each for each in wildcards if each.count("*") == 1 and "?" not in each]
        suffixed = {each for each in one_star if each[0] == "*"}
        prefixed = {each for each in one_star if each[-1] == "*"}
        self._suffixes = tuple(each[1:] for each in suffixed)
        self._prefixes = tuple(each[:-1] for each in prefixed)
        self._others = wildcards - suffixed - prefixed
        self._cues = set(map(_longest_literal, self._others))
        self._literals = {*self._suffixes, *self._prefixes, *self._cues, *(self._plain - wildcards)}

    def __contains__(self, name: str) -> bool:
        if name in self._plain or name.endswith(self._suffixes) or name.startswith(self._prefixes):
            return True
        for literal in self._cues:
            if literal in name:
                return any(name_matches(each, name) for each in self._others)
        return False

    def may_be_in(self, text: str) -> bool:
        """Whether any of the names that were joined into this text could be `in` them."""
        return any(map(text.__contains__, self._literals))


def _longest_literal(wildcard: str) -> str:
    return max(wildcard.replace("?", "*").split("*"), key=len)


def name_matches(wildcard: str, name: str) -> bool:
    """Match one whole name, where `*` is any run of characters and `?` any one."""
    if "*" not in wildcard and "?" not in wildcard:
        return wildcard == name
    if wildcard.rfind("*") == 0 and "?" not in wildcard:  # The usual kind, such as `*.py`.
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
