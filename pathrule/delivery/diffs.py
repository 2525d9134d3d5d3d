"""Finds the files that a diff in a command's output shows, whichever program printed it."""

from __future__ import annotations

import os
import re

from pathrule.actions.action import RUN
from pathrule.actions.calls import plan_call
from pathrule.base.places import find_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.cache.trees import RepoPath, WorkTrees
    from pathrule.clients.events import Event

_MOST_FILES = 300
_COLOUR = r"\x1b\[[0-9;]*m"
# `git log --graph` draws in front of each line, and a client may put a label before the first.
_HEADER = (
    r"(?m)^(?:[|*/\\ ]*+|Output: )(?:diff --git (?P<both>.+)|diff --(?:cc|combined) (?P<merged>.+)"
    r"|(?:rename|copy) (?:from|to) (?P<moved>.+)|--- (?P<old>.+)\n[|*/\\ ]*+\+\+\+ (?P<new>.+))"
)
_PREFIXES = tuple(f"{letter}/" for letter in "abciow12")
"""Those that git puts before a name, also with `diff.mnemonicPrefix`."""


def shown_files(event: Event, trees: WorkTrees) -> list[RepoPath]:
    """Return the files whose changes the command printed, each within its work tree."""
    names = list(dict.fromkeys(_names(event.output)))[:_MOST_FILES]
    bases = _bases(event) if names else []
    paths = []
    for name in names:
        spellings = [name[2:], name] if name.startswith(_PREFIXES) else [name]
        options = [os.path.join(base, spelling) for spelling in spellings for base in bases]
        # A file that is gone, or on another branch, has its records all the same.
        paths.append(next(filter(os.path.lexists, options), options[0]))
    return [place for path in dict.fromkeys(paths) for place in trees.locate(path)]


def _names(output: str) -> Iterator[str]:
    """Yield the names in a diff's headers, with any prefix still on them."""
    for header in re.finditer(_HEADER, re.sub(_COLOUR, "", output).replace("\r\n", "\n")):
        if both := header["both"]:
            # Names may hold spaces, so only two of one length can be told apart. Others are a rename's.
            old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
            if old.strip('"')[2:] == new.strip('"')[2:]:
                yield _unquoted(new)
        elif name := header["merged"] or header["moved"]:
            yield _unquoted(name)
        else:
            # A test runner's `--- expected` has no prefix.
            names = (_unquoted(side.partition("\t")[0]) for side in (header["new"], header["old"]))
            yield from [name for name in names if name.startswith(_PREFIXES)][:1]


def _unquoted(name: str) -> str:
    """Undo git's quoting of a name, which spells the bytes of other alphabets in octal."""
    try:
        is_quoted = name[:1] == name[-1:] == '"'
        return (
            os.fsdecode(name[1:-1].encode().decode("unicode_escape").encode("latin-1")) if is_quoted else name
        )
    except UnicodeError:
        return name


def _bases(event: Event) -> list[str]:
    """Return where the names may start: the roots that the command ran in, then its folders."""
    runs = [action for action in plan_call(event.call, event.cwd).actions if action.operation == RUN]
    folders = list(dict.fromkeys([*(action.path for action in reversed(runs) if action.path), event.cwd]))
    return list(dict.fromkeys([*filter(None, map(find_root, folders)), *folders]))
