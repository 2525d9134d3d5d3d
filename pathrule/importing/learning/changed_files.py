"""Where a commit's lesson belongs, and whether the code is still as that commit left it."""

from __future__ import annotations

import os
import posixpath
import re

from pathrule.base import git_log
from pathrule.base.contents import read_file
from pathrule.base.git import GitRefused
from pathrule.base.git_log import Commit
from pathrule.records.files import is_inside

MOST_FILES = 4
"""A change to more is about no one place."""
_SHORTEST_TELLING_LINE = 8

_BESIDE_THE_POINT = re.compile(
    r"(?i)(?:^|/)(?:\.pathrule|\.changeset|docs?|examples?|vendor|node_modules)/"
    r"|(?:^|/)(?:changes|changelog|history|news|authors|license)(?:\.(?:txt))?$"
    r"|\.(?:md|mdx|rst|adoc|lock|sum|snap|png|jpe?g|svg|gif)$|-lock\.\w+$"
)
_TEST = re.compile(r"(?i)(?:^|[/._-])(?:tests?|specs?|conftest|testdata|fixtures?|cassettes?)(?:[/._-])")


def places_of(root: str, commit: Commit, is_explained: bool) -> list[str]:
    """The files that a commit was about, if they are few and still there.

    Tests count only where the commit changed nothing else.
    """
    files = [change.path for change in commit.changes if not _BESIDE_THE_POINT.search(change.path)]
    files = [file for file in files if not _TEST.search(file)] or (files if is_explained else [])
    if len(files) > MOST_FILES:
        return []
    deleted = {change.path for change in commit.changes if change.status == "D"}
    folders = [posixpath.dirname(file) for file in files if file in deleted]
    return _existing(root, files) or _existing(root, folders)


def _existing(root: str, paths: list[str]) -> list[str]:
    whole = {path: os.path.join(root, path) for path in paths if path}
    return [path for path, place in whole.items() if os.path.exists(place) and is_inside(place, root)]


def still_stands(root: str, commit: Commit, places: list[str]) -> bool:
    """Whether most of the lines that it added are still there, and most that it removed have not returned."""
    try:
        paths = (f":(literal){place}" for place in places)
        patch = git_log.ask(root, "diff-tree", "-p", "-U0", "--root", commit.hash, "--", *paths).splitlines()
    except GitRefused:  # A partial clone lacks the old contents.
        return True
    added, removed = (
        _telling([line[1:] for line in patch if line.startswith(sign) and not line.startswith(sign * 3)])
        for sign in (b"+", b"-")
    )
    added, removed = added - removed, removed - added
    contents = (read_file(os.path.join(root, place)) or b"" for place in places)
    now = _telling([line for content in contents for line in content.splitlines()])
    return 2 * len(added & now) >= len(added) and 2 * len(removed & now) <= len(removed)


def _telling(lines: list[bytes]) -> set[bytes]:
    squeezed = (b"".join(line.split()) for line in lines)
    return {line for line in squeezed if len(line) >= _SHORTEST_TELLING_LINE}
