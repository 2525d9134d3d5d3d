"""A record's scope in the globs that clients match files against.

Clients differ in their matchers and share no escape, so this uses only `*`, `**`, `?` and `[x]`.
Where that cannot say a scope exactly, the globs match more, never less; the file's text has the scope.
"""

import re
from collections.abc import Sequence

from pathrule.base.globs import ANY_DEPTH, Pattern, fold, translate

MAX_CHARACTERS = 5000
"""Of all globs together, which leaves most of a file for the record."""

_NO_LITERAL = '{}|"\\'
_MEANINGFUL_FIRST = ("!", "#", "[")


def client_globs(paths: Sequence[str], reserved: str = "") -> list[str]:
    """The globs for a scope, or none for the whole repository. They hold no `reserved` character."""
    patterns = [pattern for path in paths for pattern in translate(fold(path, False))]
    while all(patterns := [_trimmed(pattern) for pattern in dict.fromkeys(patterns)]):
        # A client's glob matches files only, and the disk may not say whether a name is a folder's.
        names = dict.fromkeys(_glob(pattern, reserved) for pattern in patterns)
        globs = [glob for name in names for glob in (name, f"{name}/{ANY_DEPTH}")]
        if sum(len(glob.encode()) + 8 for glob in globs) <= MAX_CHARACTERS:
            return globs
        depth = max(map(len, patterns)) - 1
        patterns = [pattern[:depth] for pattern in patterns]
    return []


def _trimmed(pattern: Pattern) -> Pattern:
    while pattern[-1:] == (ANY_DEPTH,):
        pattern = pattern[:-1]
    return pattern


def _glob(pattern: Pattern, reserved: str) -> str:
    segments = (each if each == ANY_DEPTH else re.sub(r"\*+", "*", each) for each in pattern)
    spellings = [_spelling(character, reserved) for character in "/".join(segments)]
    if spellings[0].startswith(_MEANINGFUL_FIRST):
        spellings[0] = "?"
    for end in (0, -1):
        spellings[end] = spellings[end].strip() or "?"
    return "".join(spellings)


def _spelling(character: str, reserved: str) -> str:
    if character in reserved or character in _NO_LITERAL or not character.isprintable():
        return "?"
    return f"[{character}]" if character in "[()" else character
