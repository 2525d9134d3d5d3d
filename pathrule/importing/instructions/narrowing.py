"""The exclusions that keep a converted pattern to the files that its own tool matched."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pathrule.base.globs import ANY_DEPTH, Pattern, covers, has_wildcard, name_matches, translate
from pathrule.importing.instructions.headers import Guess
from pathrule.importing.instructions.tree import RepoFiles
from pathrule.records.scopes import overlap

_END = "\0"
"""No file has this name. Put after a pattern and a path, it makes the one match all of the other."""


def exclusions(wanted: Mapping[str, Sequence[str]], tree: RepoFiles, guess: Guess) -> list[str]:
    """`wanted` has each scope's exceptions. An exclusion binds all scopes, so it must cost none a file."""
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
    """Elsewhere `src/*` is one level; here what a pattern matches includes all below it."""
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
    """`overlap` looks no further than the first wildcard, so it cannot tell `*/src` from `*/test`."""
    for names in zip(one, other, strict=False):
        if ANY_DEPTH in names:
            break
        if not (all(map(has_wildcard, names)) or name_matches(*names) or name_matches(*names[::-1])):
            return False
    return overlap([one], [other])
