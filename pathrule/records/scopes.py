"""Path patterns as people type them, brought into one form."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from pathrule.base.errors import UserError
from pathrule.base.globs import (
    ANY_DEPTH,
    Pattern,
    covers,
    expand_braces,
    has_wildcard,
    literal_prefix,
    name_matches,
    translate,
)
from pathrule.records.model import WHOLE_REPOSITORY

MAX_SCOPE_CHARACTERS = 4096

_ELSEWHERE = re.compile(r"[A-Za-z]:(/|$)|~(/|$)|//[^/]|\w+://|\$\{?HOME\b")
_CONTROL = re.compile("[\x00-\x1f\x7f]")


def normalise_scope(typed: str) -> str:
    """One pattern from the root, with forward slashes and none at either end. Raises UserError."""
    text = typed.strip()
    if not text or len(text) > MAX_SCOPE_CHARACTERS or _CONTROL.search(text):
        raise UserError(f"{text[:80]!r} is not a path of 1 to {MAX_SCOPE_CHARACTERS} printable characters")
    if "\\]" in text or "\\)" in text:
        text = re.sub(r"\\([\[\]()])", r"\1", text)
    text = text.replace("\\", "/")
    scope = posixpath.normpath(text.lstrip("/") or WHOLE_REPOSITORY)
    spellings = expand_braces(scope)
    if is_elsewhere(text) or any(".." in spelling.split("/") for spelling in spellings):
        raise UserError(f"the path '{typed}' is outside the repository")
    # `/*.ts` is the root's files alone, where `*.ts` would match at any depth.
    anchored = "/" in text.rstrip("/")
    widened = any(has_wildcard(spelling) and "/" not in spelling for spelling in spellings)
    # A folder called `~` or `!x` keeps the `./` that tells it from a home folder or an exclusion.
    misread = is_elsewhere(scope) or scope[0].isspace() or (scope[0] == "!" and text[0] != "!")
    return f"./{scope}" if (anchored and widened) or misread else scope


def scope_of_path(path: str) -> str:
    """The scope of a real file or folder. `?` stands in for a character that a pattern cannot spell."""
    special = r"[*\\\x00-\x1f\x7f]|\s$" + ("|[{}]" if len(expand_braces(path)) > 1 else "")
    return normalise_scope(f"./{re.sub(special, '?', path)}")


def is_elsewhere(typed: str) -> bool:
    """Whether it starts from a drive, a home folder or a host."""
    return bool(_ELSEWHERE.match(typed.replace("\\", "/")))


def is_pattern(scope: str) -> bool:
    """Whether a scope stands for more than one file or folder. `src/**` is `src`."""
    first, *others = translate(scope)
    return bool(others) or first != literal_prefix(first)


def patterns_of(scopes: Iterable[str]) -> list[Pattern]:
    return [pattern for scope in scopes for pattern in translate(scope)]


def is_within(scope: str, others: Iterable[str]) -> bool:
    """Whether the others surely hold every path of this scope."""
    outers = patterns_of(others)
    return all(any(_holds(outer, inner) for outer in outers) for inner in translate(scope))


def lies_partly_within(scope: str, other: str) -> bool:
    """Whether the other surely holds every path of one of this scope's alternatives."""
    return any(is_within(spelling, [other]) for spelling in expand_braces(scope))


def nearest_first(scopes: Iterable[str], place: str) -> list[str]:
    """Sort scopes: those that hold the place, then those within it, then the rest."""
    return sorted(
        scopes, key=lambda scope: (not is_within(place, [scope]), not lies_partly_within(scope, place))
    )


def _holds(outer: Pattern, inner: Pattern) -> bool:
    if outer == inner[: len(outer)] or covers(outer, literal_prefix(inner)):
        return True
    # Matching one pattern as if it were a path is sound unless a narrow wildcard meets a wider one.
    is_sound = "?" not in "".join(outer) and (ANY_DEPTH not in inner or outer[:-1] == (ANY_DEPTH,))
    return is_sound and covers(outer, tuple(segment for segment in inner if segment != ANY_DEPTH))


def overlap(first: Iterable[Pattern], second: Iterable[Pattern]) -> bool:
    """Whether some path is likely to match one of each."""
    return any(_meet(one, other) for one in first for other in second)


def _meet(one: Pattern, other: Pattern) -> bool:
    for ours, theirs in zip(one, other, strict=False):
        if ANY_DEPTH in (ours, theirs):
            # `*.ts` and `*.py` could meet only in a folder that is named like a file.
            return not (_is_file(one[-1]) and _is_file(other[-1])) or _names_meet(one[-1], other[-1])
        if not _names_meet(ours, theirs):
            return False
    return True


def _is_file(name: str) -> bool:
    ending = posixpath.splitext(name)[1]
    return bool(ending) and not has_wildcard(ending)


def _names_meet(one: str, other: str) -> bool:
    if not (has_wildcard(one) and has_wildcard(other)):
        return name_matches(one, other) or name_matches(other, one)
    ours, theirs = re.split("[*?]", one), re.split("[*?]", other)
    starts_alike = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts_alike and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))
