"""Tells when a section is plainly about one folder."""

from __future__ import annotations

import posixpath
import re

from pathrule.base.globs import has_wildcard
from pathrule.importing.instructions.markdown import outline
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.records.model import WHOLE_REPOSITORY

_PATH = re.compile(r"(?<![\w/:@.~-])(?:\./|/)?((?:[\w.@-]+/)+[\w.*@-]*)")
_SPAN = re.compile(r"`([^`\n]+)`")
_FILLER = re.compile(
    r"\b(?:the|in|on|for|working|notes|rules|guidelines|conventions|code|folder|directory|package|module"
    r"|service|app|development)\b"
)
# What is said under these matters before, or without, touching any file of the folder.
_FOR_EVERYONE = re.compile(
    r"(?i)\b(?:structure|layout|overview|architecture|commands?|set-?up|install\w*|related|references?"
    r"|resources|links|see also|examples?|scripts?|tools?|test(?:s|ing)?|docs?|documentation|build\w*)\b"
)
_SAYS_WHERE = re.compile(
    r"(?i)[\s*-]*(?:(?:everything|(?:all |every )(?:\w+ )?\w+|code|files|when working) )?"
    r"(?:in|under|inside) (\S+)"
)
_ENOUGH_PATHS = 3


def folder_of(text: str, scope: tuple[str, ...], tree: RepoFiles) -> str:
    """The folder within the scope that a text under a heading is about, or "".

    No path in the text lies elsewhere, and the heading, the opening words or several paths name it.
    """
    headings = outline(text).headings
    if len(scope) != 1 or has_wildcard(scope[0]) or not headings or "\n" not in text:
        return ""
    heading = next((each for each in headings if each.level > 1), headings[0])
    if any(line.strip() and line[0] != "#" for line in outline(text).lines[: heading.start]):
        heading = headings[0]
    if any(other.level <= heading.level for other in headings if other.start > heading.start):
        return ""
    base = "" if scope[0] == WHOLE_REPOSITORY else scope[0]
    paths = _paths_in(text, base, tree)
    folder = _named_by(heading.text, base, tree)
    if not folder and (opening := _SAYS_WHERE.match("\n".join(outline(text).lines[heading.end :]))):
        folder = next(iter(_paths_in(opening[1], base, tree)), "")
    if not folder and len(paths) >= _ENOUGH_PATHS and not _FOR_EVERYONE.search(heading.text):
        folder = posixpath.commonpath(paths)
        folder = folder if _is_called(folder, heading.text) else ""
    is_narrower = folder in tree.folders and folder != base and _is_within(folder, base)
    return folder if is_narrower and all(_is_within(path, folder) for path in paths) else ""


def _named_by(heading: str, base: str, tree: RepoFiles) -> str:
    spelled = _paths_in(heading, base, tree) or {
        path for name in _SPAN.findall(heading) if (path := posixpath.join(base, name)) in tree.folders
    }
    if spelled:
        return spelled.pop() if len(spelled) == 1 else ""
    if base or _FOR_EVERYONE.search(heading):
        return ""
    name = "-".join(re.findall(r"\w+", _FILLER.sub("", heading.lower())))
    places = [posixpath.join(parent, name) for parent in ("", "apps", "packages", "services")]
    matches = [place for place in places if place in tree.folders]
    return matches[0] if len(matches) == 1 else ""


def _is_called(folder: str, heading: str) -> bool:
    """Whether the heading has a word of the folder's name, so that the paths are more than examples."""
    words = re.findall(r"[^\W_]{2,}", posixpath.basename(folder).lower())
    return any(re.search(rf"\b{word.removesuffix('s')}s?\b", heading.lower()) for word in words)


def _paths_in(text: str, base: str, tree: RepoFiles) -> set[str]:
    """Those that exist, up to any wildcard."""
    paths = set()
    for written in _PATH.findall(text):
        path = re.sub(r"/[^/]*\*.*", "", written).rstrip("./")
        paths.update([place for place in (posixpath.join(base, path), path) if tree.has(place)][:1])
    return paths


def _is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")
