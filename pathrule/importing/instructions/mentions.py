"""The `@path` imports of CLAUDE.md and its like."""

from __future__ import annotations

import os
import posixpath
import re

from pathrule.importing.instructions.markdown import prose_blocks
from pathrule.importing.instructions.repo_files import OUTSIDE, RepoFiles, Route, Unreadable

MAX_HOPS = 4
"""How many imports in a row Claude Code follows."""

_SPAN = r"(?<!`)(`{1,9})(?!`).{1,1000}?(?<!`)\1(?!`)"
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_MENTION = r"(?<![^\s(\[*_])@((?:\\ |(?!\]\()[^\s`#])+)"
_MENTION_OR_TEXT = re.compile(f"{_SPAN}|{_COMMENT}|{_MENTION}", re.DOTALL)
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
