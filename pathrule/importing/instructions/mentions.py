"""The `@path` imports of CLAUDE.md and its like."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from pathrule.importing.instructions.markdown import prose_blocks
from pathrule.importing.instructions.repo_files import OUTSIDE, RepoFiles, Route, Unreadable

MAX_HOPS = 4
"""How many imports in a row Claude Code follows."""
MAX_MENTIONS = 2000

_SPAN = r"(?<!`)(`{1,9})(?!`).{1,1000}?(?<!`)\1(?!`)"
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_MENTION = r"(?<![^\s(\[*_])@((?:\\ |(?!\]\()[^\s`#])+)"
_MENTION_OR_TEXT = re.compile(f"{_SPAN}|{_COMMENT}|{_MENTION}", re.DOTALL)
_REFERENCE_OR_TEXT = re.compile(
    rf"""{_SPAN}|{_COMMENT}|(?<!\w)@(?:import|include|file)?[ :"'<(\[{{]*([^@\n`]{{1,300}})""", re.DOTALL
)
_END_OF_A_NAME = re.compile(r"(?<=\S)(?=[^\w./-]|\.(?:\s|$)|$)")
_PUNCTUATION = ".,;:!?)]*_\"'"
_ABSOLUTE = re.compile(r"~/|/\w.*/|[A-Za-z]:/")
_FILE_HEADING = re.compile(r"\A#+ *\w+\.md\n")


def mentions_in(text: str) -> list[str]:
    """What follows each `@` outside code and comments."""
    blocks = prose_blocks(text) if "@" in text else []
    found = (each for block in blocks for each in _MENTION_OR_TEXT.findall(block))
    return list(
        dict.fromkeys(mention.replace("\\ ", " ").replace("\\", "/") for _, mention in found if mention)
    )


def is_only_mentions(text: str) -> bool:
    """Whether a text holds nothing but imports.

    Bullets count for nothing, nor does a heading that only repeats the file's name.
    """
    return all(word[0] == "@" or word in ("-", "*") for word in _FILE_HEADING.sub("", text).split())


def bare(mention: str) -> str:
    """A mention without the punctuation of the sentence around it."""
    return mention.rstrip(_PUNCTUATION)


def file_named(mention: str, folders: list[str], tree: RepoFiles) -> Route | None:
    """The file that a mention names, in the first of the folders that has it.

    None for `@scope/package`. Raises Unreadable.
    """
    if _ABSOLUTE.match(mention):
        folders, mention = [""], mention.removeprefix(f"{tree.root.as_posix()}/")
        if _ABSOLUTE.match(mention) and (mention[0] != "/" or bare(mention).endswith((".md", ".txt"))):
            raise Unreadable(OUTSIDE)
        if mention.startswith("/"):  # Likely an alias in the code, such as @/components/button.
            return None
    paths = (posixpath.join(folder, spelling) for spelling in (mention, bare(mention)) for folder in folders)
    return next((route for route in map(tree.follow, paths) if os.path.isfile(tree.root / route.real)), None)


def paths_referred_to(text: str, folders: list[str], tree: RepoFiles) -> Iterator[str]:
    """The files and folders that an `@` seems to point at, however loosely it is written.

    That includes names with spaces, in quotes, from the root, or without their `.md`.
    """
    blocks = prose_blocks(text) if "@" in text else []
    found = (rest for block in blocks for _, rest in _REFERENCE_OR_TEXT.findall(block) if rest)
    for rest in islice(found, MAX_MENTIONS):
        rest = unquote(rest).replace("\\ ", " ").replace("\\", "/")
        names = [rest[: end.start()] for end in _END_OF_A_NAME.finditer(rest)]
        paths = (_existing(name, folder, tree) for name in reversed(names) for folder in (*folders, ""))
        yield from islice(filter(None, paths), 1)


def _existing(name: str, folder: str, tree: RepoFiles) -> str:
    """The path that a name has from a folder, or "". One plain word is more likely a person or a package."""
    path = posixpath.normpath(posixpath.join(folder, name.lstrip("/")))
    if "/" not in name:
        return path if "." in name and path in tree.shared else ""
    is_folder = name.endswith("/") and path in tree.folders
    return path if is_folder else next((each for each in (path, f"{path}.md") if each in tree.shared), "")
