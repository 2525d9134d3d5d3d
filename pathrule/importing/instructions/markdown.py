"""The block structure of Markdown, by line."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark", {"maxNesting": 40}).disable(["inline", "text_join", "reference"])
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_ONLY_A_COMMENT = re.compile(r"\s*(?><!--.*?-->)\s*", re.DOTALL)
_STRAY_HEADER = re.compile(r"[\w-]+:")


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    level: int
    text: str


@dataclass(frozen=True)
class Outline:
    """A text's lines, headings, code and comments.

    Lines count from 0, and ranges stop before their end.
    """

    lines: list[str]
    headings: list[Heading]
    code: list[range]
    fences: dict[int, tuple[str, str]]
    """For each line within a fence, the lines that open and close it."""
    depths: dict[int, int]
    """For each line that starts a block, how deep it is nested."""
    html: list[range]
    comments: set[int]
    """The lines of the blocks that are only a comment."""


@lru_cache(maxsize=4096)
def outline(text: str) -> Outline:
    result = Outline(text.split("\n"), [], [], {}, {}, [], set())
    tokens = _PARSER.parse(text)
    for position, token in enumerate(tokens):
        if token.map:
            _add(result, token, range(*token.map), tokens[position + 1 : position + 2])
    return result


def _add(result: Outline, token: Token, span: range, following: list[Token]) -> None:
    result.depths.setdefault(span.start, token.level)
    if token.type == "heading_open" and not token.level:
        text = following[0].content
        # A header that is out of place looks like text with a line of dashes under it.
        if token.markup[0] == "#" or (len(span) == 2 and not _STRAY_HEADER.match(text)):
            result.headings.append(Heading(span.start, span.stop, int(token.tag[1]), text))
    elif token.type == "html_block":
        result.html.append(span)
        if _ONLY_A_COMMENT.fullmatch(token.content):
            result.comments.update(span)
    elif token.type in ("fence", "code_block"):
        result.code.append(span)
        opening = result.lines[span.start]
        if token.type == "fence" and opening.lstrip().startswith(token.markup):
            closing = opening[: opening.index(token.markup)] + token.markup
            result.fences.update(dict.fromkeys(span[1:], (opening, closing)))


def prose(text: str) -> str:
    """The text with its code blocks blanked."""
    parts = outline(text)
    code = {line for span in parts.code for line in span}
    return "\n".join("" if number in code else line for number, line in enumerate(parts.lines))


def prose_blocks(text: str) -> list[str]:
    """The text of each paragraph, heading and the like. No code span reaches from one into the next."""
    lines = prose(text).split("\n")
    cuts = sorted({0, *outline(text).depths, len(lines)})
    return ["\n".join(lines[start:stop]) for start, stop in pairwise(cuts)]


def without_block_comments(text: str) -> str:
    """The text without the HTML comments that are blocks of their own.

    Comments within a paragraph or in code stay, as Claude Code leaves them.
    """
    if "<!--" not in text:
        return text
    parts = outline(text)
    lines = list(parts.lines)
    for span in reversed(parts.html):
        block = "\n".join(lines[span.start : span.stop])
        if block.lstrip().startswith("<!--") and (end := block.rfind("-->") + 3) > 2:
            rest = _COMMENT.sub("", block[:end]) + block[end:]
            between_blanks = not "".join(
                lines[span.start - 1 : span.start] + lines[span.stop : span.stop + 1]
            )
            lines[span.start : span.stop + (between_blanks and not rest.strip())] = (
                [rest] if rest.strip() else []
            )
    return "\n".join(lines)


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence}{language}\n{text}\n{fence}"
