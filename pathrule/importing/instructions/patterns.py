"""Converts other tools' globs to our scopes and exclusions."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.base.globs import (
    ANY_DEPTH,
    Pattern,
    covers,
    has_wildcard,
    literal_prefix,
    name_matches,
    translate,
)
from pathrule.importing.instructions.headers import Guess
from pathrule.importing.instructions.repo_files import RepoFiles, Unreadable
from pathrule.records.header.repair import split_outside_brackets
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.records.scopes import MAX_SCOPE_CHARACTERS, normalise_scope, overlap, scope_of_path

MAX_PATTERNS = 1000

_BRACKETS = re.compile(r"\\[\[\]()]|\[([^\[\]/]+)\]|\[")
_ROUTE_SEGMENT = re.compile(
    r"(?:^|(?<=/))\[\[?(?:\.\.\.)?[A-Za-z_][A-Za-z_]+(?:-?[A-Za-z]{2,})?\]\]?(?=[/.]|$)"
)
_ALTERNATIVES = re.compile(r"([@+?]?)\(([^()|]*(?:\|[^()|]*)+)\)|([@+?])\(([^()|]+)\)")
_ALL_BUT = re.compile(r"!\(([^()/]+)\)")
_RANGE = re.compile(r"\{(?:(\d{1,9})\.\.(\d{1,9})|([A-Za-z])\.\.([A-Za-z]))\}")
_SPACED_CHOICES = re.compile(r"\{[^{},]*,[^{}]*\}")
_OTHER_SEPARATOR = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\s*[;|，；、]+\s*|\s+(?:or|and|OR|AND|&&?|\+)\s+")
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
    """Convert another tool's patterns to a scope.

    A pattern that cannot be used is reported, and spares the others. Raises Unreadable.
    """
    patterns = [piece for typed in patterns for piece in _split_at_other_marks(typed, tree, guess)]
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
    """The paths, without those that lie in another one that has no wildcard."""
    unique = list(dict.fromkeys(paths))
    if WHOLE_REPOSITORY in unique:
        return (WHOLE_REPOSITORY,)
    return tuple(
        path
        for path in unique
        if not any(path.startswith(f"{other}/") for other in unique if not has_wildcard(other))
    )


def _split_at_other_marks(typed: str, tree: RepoFiles, guess: Guess) -> list[str]:
    """The patterns in a text that has `;`, `|` or the like where a comma belongs."""
    text = _OTHER_SEPARATOR.sub(lambda found: found[0] if found[0][0] in "([" else ",", typed)
    if text == typed or len(typed) > MAX_SCOPE_CHARACTERS:
        return [typed]
    marked = (name for name in re.split(r"[/*?{},]", typed) if _OTHER_SEPARATOR.search(name))
    if any(name in path for name in marked if name.strip() for path in tree.files):
        return [typed]
    guess(f"`{typed}` is read as `{text}`, though its own tool may match nothing; put commas there")
    return [piece.strip("\"' ") for piece in split_outside_brackets(text)]


def _is_negated(typed: str) -> bool:
    return typed.startswith("!") and not _ALL_BUT.match(typed)


def _exceptions(typed: str) -> list[str]:
    """The patterns that `!(...)` leaves out: `a/!(b|c).ts` is `a/*.ts`, less `a/@(b|c).ts`."""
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
    """Rewrite character classes as braces.

    Our brackets are literal, so `[jt]s` becomes `{j,t}s`. A route's folder such as `[id]` stays.
    """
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
    """Read `[id]` or `[ab]` as a route's name or as a class, whichever the files bear out."""
    name, letters = found[0], found[1] or ""
    if not letters.isalpha() or any(name in path for path in tree.files):
        return name
    as_class = re.compile(rf"(?:^|/){name}(?:[/.]|$)")
    if any(map(as_class.search, tree.files)):
        return "{" + ",".join([name, *dict.fromkeys(letters)]) + "}"
    guess(f"`{name}` is read as a name, though no file has it; for one of its letters, write `{{a,b}}`")
    return name


def _counted_out(span: re.Match[str]) -> str:
    """List the members of `{1..3}`, `{08..10}` or `{a..c}`."""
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
    """Rewrite `@(ts|tsx)` and its like as braces."""
    choices = (found[2] or found[4]).split("|") + ([""] if found[0][0] == "?" else [])
    return "{" + ",".join(choices) + "}" if len(choices) > 1 else choices[0]


_END = "\0"
"""No file has this name. Put after a pattern and a path, it makes the one match all of the other."""


def exclusions(wanted: Mapping[str, Sequence[str]], tree: RepoFiles, guess: Guess) -> list[str]:
    """The exclusions that keep converted patterns to the files that their own tool matched.

    `wanted` has each scope's exceptions. An exclusion applies to all scopes, so it must take no file from
    another.
    """
    patterns = {scope: translate(scope) for scope in wanted}
    result = []
    for scope, exceptions in wanted.items():
        for exclusion in (*exceptions, *_deeper_than_meant(scope, tree, guess)):
            others = (pattern for other in wanted if other != scope for pattern in patterns[other])
            excluded = translate(exclusion)
            if any(_may_meet(other, each) for other in others for each in excluded):
                guess(f"`{scope}` also reaches `{exclusion}`, where another pattern has files")
            else:
                result.append(exclusion)
    return result


def _deeper_than_meant(scope: str, tree: RepoFiles, guess: Guess) -> list[str]:
    """The exclusion that keeps `src/*` to one level, as in other tools. Ours match all below too."""
    if not scope.endswith("/*") or scope.endswith(f"{ANY_DEPTH}/*"):
        return []
    deeper = f"{scope}/*"
    if ANY_DEPTH in scope:
        if file := _lost_file(translate(scope), translate(deeper), tree):
            guess(f"`{scope}` also reaches deeper files, since leaving those out would lose {file}")
            return []
        guess(f"`{scope}` is kept to one level, so it will miss such a folder within another")
    return [deeper]


def _lost_file(meant: list[Pattern], excluded: list[Pattern], tree: RepoFiles) -> str:
    for file in tree.files:
        parts = tuple(file.split("/"))
        is_excluded = any(covers(pattern, parts) for pattern in excluded)
        if is_excluded and any(covers((*pattern, _END), (*parts, _END)) for pattern in meant):
            return file
    return ""


def _may_meet(one: Pattern, other: Pattern) -> bool:
    """Whether two patterns may match the same path.

    `overlap` looks no further than the first wildcard, so it cannot tell `*/src` from `*/test`.
    """
    for names in zip(one, other, strict=False):
        if ANY_DEPTH in names:
            break
        if not (all(map(has_wildcard, names)) or name_matches(*names) or name_matches(*names[::-1])):
            return False
    return overlap([one], [other])
