"""Other tools' globs as our scopes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from pathrule.errors import UserError
from pathrule.importers.instructions.headers import Guess
from pathrule.importers.instructions.tree import Tree, Unreadable
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.records.scopes import MAX_SCOPE_CHARACTERS, normalise_scope, scope_of_path
from pathrule.runtime.globs import covers, has_wildcard, literal_prefix, reaches_below, translate

MAX_PATTERNS = 1000

_BRACKETS = re.compile(r"\\[\[\]()]|\[([^\[\]/]+)\]|\[")
_ROUTE_SEGMENT = re.compile(
    r"(?:^|(?<=/))\[\[?(?:\.\.\.)?[A-Za-z_][A-Za-z_]+(?:-?[A-Za-z]{2,})?\]\]?(?=[/.]|$)"
)
_ALTERNATIVES = re.compile(r"([@+?]?)\(([^()|]*(?:\|[^()|]*)+)\)|([@+])\(([^()|]+)\)")


@dataclass(frozen=True)
class Scope:
    paths: tuple[str, ...] = ()
    """Empty for text that is found by relevance only."""
    exclude: tuple[str, ...] = ()

    @classmethod
    def of_folder(cls, folder: str) -> Scope:
        return cls((scope_of_path(folder),))


def read_patterns(patterns: list[str], base: str, tree: Tree, guess: Guess) -> Scope:
    """A pattern that cannot be used is reported, and spares the others. Raises Unreadable."""
    if len(patterns) > MAX_PATTERNS:
        raise Unreadable(f"it is past the limit of {MAX_PATTERNS:,} patterns")
    wanted: list[str] = []
    unwanted: list[str] = []
    for typed in filter(None, patterns):
        try:
            scope = _scope(typed.removeprefix("!"), base, tree, guess)
        except UserError as error:
            guess(f"a pattern is left out: {error}")
        else:
            (unwanted if typed.startswith("!") else wanted).append(scope)
    if unwanted and all(typed.startswith("!") for typed in patterns):
        guess("the patterns only say what to leave out, so it applies to all the rest")
        return Scope(Scope.of_folder(base).paths, tuple(unwanted))
    return Scope(union(wanted), tuple(dict.fromkeys([*unwanted, *_deeper_than_meant(wanted)])))


def union(paths: Iterable[str]) -> tuple[str, ...]:
    """Without those that lie in another, plain one."""
    unique = list(dict.fromkeys(paths))
    if WHOLE_REPOSITORY in unique:
        return (WHOLE_REPOSITORY,)
    return tuple(
        path
        for path in unique
        if not any(path.startswith(f"{other}/") for other in unique if not has_wildcard(other))
    )


def _scope(typed: str, base: str, tree: Tree, guess: Guess) -> str:
    if len(typed) > MAX_SCOPE_CHARACTERS:
        raise UserError(f"'{typed[:80]}' is longer than {MAX_SCOPE_CHARACTERS} characters")
    text = _ALTERNATIVES.sub(_as_braces, _without_classes(typed, tree, guess))
    scope = normalise_scope(text)
    if translate(scope) == [()] or scope in ("*", "**/*"):
        return scope_of_path(base)
    is_loose = "/" not in text.replace("\\", "/").rstrip("/") and (
        has_wildcard(scope) or not any(tree.has(posixpath.join(base, *name)) for name in translate(scope))
    )
    if is_loose:
        guess(f"`{typed}` has no slash, and is read as matching at any depth")
        scope = scope if has_wildcard(scope) and not base else f"**/{scope}"
    if not base:
        return scope
    if all(covers(tuple(base.split("/")), literal_prefix(pattern)) for pattern in translate(scope)):
        guess(f"`{typed}` is read from the repository's root")
        return scope
    return normalise_scope(f"{scope_of_path(base)}/{scope}")


def _without_classes(text: str, tree: Tree, guess: Guess) -> str:
    """Our brackets are literal, so `[jt]s` becomes `{j,t}s`. A route's folder such as `[id]` stays."""
    routes = [found.span() for found in _ROUTE_SEGMENT.finditer(text)]

    def converted(found: re.Match[str]) -> str:
        if found[0][0] == "\\" and ("/" in text or "\\]" in text):
            return found[0][1]
        if found[0][0] == "\\" or any(start <= found.start() < end for start, end in routes):
            return found[0]
        if found[1] is None:
            raise UserError(f"'{text}' has an unclosed [, so it matches nothing")
        if any(found[0] in path for path in tree.files):
            return found[0]
        members = re.sub(r"(\w)-(\w)", _spelled_out, found[1])
        if not re.fullmatch(r"[\w.-]{1,36}", members):
            guess(f"`{found[0]}` in `{text}` is read as any one character")
            return "?"
        return "{" + ",".join(members) + "}" if len(members) > 1 else members

    return _BRACKETS.sub(converted, text)


def _spelled_out(span: re.Match[str]) -> str:
    return "".join(map(chr, range(ord(span[1]), min(ord(span[2]), ord(span[1]) + 100) + 1)))


def _as_braces(found: re.Match[str]) -> str:
    """`@(ts|tsx)` and its like."""
    return found[4] or "{" + found[2].replace("|", ",") + ("," if found[1] == "?" else "") + "}"


def _deeper_than_meant(wanted: list[str]) -> list[str]:
    """Elsewhere `src/*` is one level; here what a pattern matches includes all below it."""
    exclusions = []
    patterns = {scope: translate(scope) for scope in wanted}
    for scope in wanted:
        folder = scope.removesuffix("/*")
        if folder != scope and not has_wildcard(folder):
            others = [pattern for other in wanted if other != scope for pattern in patterns[other]]
            if not any(reaches_below(other, parts[:-1]) for parts in patterns[scope] for other in others):
                exclusions.append(f"{scope}/*")
    return exclusions
