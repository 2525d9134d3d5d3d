"""Other tools' globs as our scopes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.base.globs import covers, has_wildcard, literal_prefix, translate
from pathrule.importing.instructions.headers import Guess
from pathrule.importing.instructions.narrowing import exclusions
from pathrule.importing.instructions.tree import RepoFiles, Unreadable
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.records.scopes import MAX_SCOPE_CHARACTERS, normalise_scope, scope_of_path

MAX_PATTERNS = 1000

_BRACKETS = re.compile(r"\\[\[\]()]|\[([^\[\]/]+)\]|\[")
_ROUTE_SEGMENT = re.compile(
    r"(?:^|(?<=/))\[\[?(?:\.\.\.)?[A-Za-z_][A-Za-z_]+(?:-?[A-Za-z]{2,})?\]\]?(?=[/.]|$)"
)
_ALTERNATIVES = re.compile(r"([@+?]?)\(([^()|]*(?:\|[^()|]*)+)\)|([@+?])\(([^()|]+)\)")
_ALL_BUT = re.compile(r"!\(([^()/]+)\)")
_RANGE = re.compile(r"\{(?:(\d{1,9})\.\.(\d{1,9})|([A-Za-z])\.\.([A-Za-z]))\}")
_SPACED_CHOICES = re.compile(r"\{[^{},]*,[^{}]*\}")
_TWO_IN_ONE = re.compile(r"\*[^\s*]*\s+[^\s*]*\*")


@dataclass(frozen=True)
class Scope:
    paths: tuple[str, ...] = ()
    """Empty for text that is found by relevance only."""
    exclude: tuple[str, ...] = ()

    @classmethod
    def of_folder(cls, folder: str) -> Scope:
        return cls((scope_of_path(folder),))


def read_patterns(patterns: list[str], base: str, tree: RepoFiles, guess: Guess) -> Scope:
    """A pattern that cannot be used is reported, and spares the others. Raises Unreadable."""
    if len(patterns) > MAX_PATTERNS:
        raise Unreadable(f"it is past the limit of {MAX_PATTERNS:,} patterns")
    wanted: dict[str, list[str]] = {}
    unwanted: list[str] = []
    for typed in filter(None, patterns):
        try:
            if _is_negated(typed):
                unwanted.append(_scope(typed[1:], base, tree, guess))
            else:
                scope = _scope(_ALL_BUT.sub("*", typed), base, tree, guess)
                wanted[scope] = [_scope(text, base, tree, guess) for text in _exceptions(typed)]
        except UserError as error:
            guess(f"a pattern is left out: {error}")
    if unwanted and all(map(_is_negated, patterns)):
        guess("the patterns only say what to leave out, so it applies to all the rest")
        return Scope(Scope.of_folder(base).paths, tuple(unwanted))
    return Scope(union(wanted), tuple(dict.fromkeys([*unwanted, *exclusions(wanted, tree, guess)])))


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


def _is_negated(typed: str) -> bool:
    return typed.startswith("!") and not _ALL_BUT.match(typed)


def _exceptions(typed: str) -> list[str]:
    """`a/!(b|c).ts` is `a/*.ts`, less `a/@(b|c).ts`."""
    return [
        _ALL_BUT.sub("*", f"{typed[: found.start()]}@({found[1]}){typed[found.end() :]}")
        for found in _ALL_BUT.finditer(typed[:MAX_SCOPE_CHARACTERS])
    ]


def _scope(typed: str, base: str, tree: RepoFiles, guess: Guess) -> str:
    if len(typed) > MAX_SCOPE_CHARACTERS:
        raise UserError(f"'{typed[:80]}' is longer than {MAX_SCOPE_CHARACTERS} characters")
    if _ALL_BUT.search(typed):
        raise UserError(f"'!{typed}' is negated twice")
    text = _ALTERNATIVES.sub(_as_braces, _without_classes(typed, tree, guess))
    text = _SPACED_CHOICES.sub(_without_spaces, _RANGE.sub(_counted_out, text))
    if _TWO_IN_ONE.search(text):
        guess(f"`{typed}` is read as one pattern with a space in it; put commas between patterns")
    scope = normalise_scope(text)
    if translate(scope) == [()] or scope in ("*", "**/*"):
        return scope_of_path(base)
    is_loose = "/" not in text.replace("\\", "/").rstrip("/") and (
        has_wildcard(scope)
        or not any(posixpath.join(base, *name) in tree.folders for name in translate(scope))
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


def _without_classes(text: str, tree: RepoFiles, guess: Guess) -> str:
    """Our brackets are literal, so `[jt]s` becomes `{j,t}s`. A route's folder such as `[id]` stays."""
    routes = [found.span() for found in _ROUTE_SEGMENT.finditer(text)]

    def converted(found: re.Match[str]) -> str:
        if found[0][0] == "\\" and ("/" in text or "\\]" in text):
            return found[0][1]
        if found[0][0] == "\\":
            return found[0]
        if any(start <= found.start() < end for start, end in routes):
            return _route_or_class(found, tree, guess)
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


def _route_or_class(found: re.Match[str], tree: RepoFiles, guess: Guess) -> str:
    """`[id]` and `[ab]` look alike, so the files decide."""
    name, letters = found[0], found[1] or ""
    if not letters.isalpha() or any(name in path for path in tree.files):
        return name
    as_class = re.compile(rf"(?:^|/){name}(?:[/.]|$)")
    if any(map(as_class.search, tree.files)):
        return "{" + ",".join([name, *dict.fromkeys(letters)]) + "}"
    guess(f"`{name}` is read as a name, though no file has it; for one of its letters, write `{{a,b}}`")
    return name


def _counted_out(span: re.Match[str]) -> str:
    """`{1..3}`, `{08..10}` or `{a..c}`."""
    first, last = sorted(map(int, span.group(1, 2)) if span[1] else map(ord, span.group(3, 4)))
    if last - first >= MAX_PATTERNS:
        raise UserError(f"'{span[0]}' gives over {MAX_PATTERNS} patterns; use a `*`")
    width = len(span[1]) if span[0].startswith("{0") else 0
    names = [f"{n:0{width}}" if span[1] else chr(n) for n in range(first, last + 1)]
    return "{" + ",".join(names) + "}" if first < last else names[0]


def _without_spaces(choices: re.Match[str]) -> str:
    return "{" + ",".join(choice.strip() for choice in choices[0][1:-1].split(",")) + "}"


def _spelled_out(span: re.Match[str]) -> str:
    return "".join(map(chr, range(ord(span[1]), min(ord(span[2]), ord(span[1]) + 100) + 1)))


def _as_braces(found: re.Match[str]) -> str:
    """`@(ts|tsx)` and its like."""
    choices = (found[2] or found[4]).split("|") + ([""] if found[0][0] == "?" else [])
    return "{" + ",".join(choices) + "}" if len(choices) > 1 else choices[0]
