"""Finds the sentences of a Markdown text that tell the reader what to do, or not to do."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
"""A code span. The second group is its content."""

_PARSER = MarkdownIt("commonmark", {"maxNesting": 40, "html": False}).enable("table").disable("inline")
_COMMENT = re.compile(r"(?ms)^[ \t]*<!--.*?(?:-->|\Z)")
_TAG_LINE = re.compile(r"(?m)^[ \t]*</?[\w-]+(?: [^<>\n]*)?>[ \t]*$")
_END = re.compile(r"""(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\d)[.!?][*_"”)]*\s+(?![a-z])""")
_TYPED_BULLET = re.compile(r"(?m)^([ \t]*)[•◦▪·][ \t]*")
_CHECKBOX = re.compile(r"\A\[[ xX]\]\s*")
_CUE = re.compile(
    r"(?i)\b(?:must|never|always|do not|don['’]?t|should(?:n['’]t)?|avoid|prefer|instead of|rather than"
    r"|(?:make|be) sure|ensure|(?:is|are) required|mandatory|forbidden|prohibited|banned|not allowed)\b"
    r"|(?:^|[:;,—–] )\W*(?:please )?(?:use|no|only|keep|follow)\b"
    r"|\b(?:run|read)\b.*\b(?:before|after|first)\b|\b(?:before|after)\b.*\b(?:run|read)\b|^\W*[❌🚫⛔]"
)
_LEAD = re.compile(
    r"(?i)\b(?:must|never|always|do not|don['’]?ts?|not to do|avoid|forbidden|prohibited|banned|not allowed"
    r"|instead of|before|pre-?commit|checklist)\b|[❌🚫⛔]"
)
_LONGEST_CODE = 8
_LONGEST_LEAD = 160
_LONGEST_SENTENCE = 1000
_REMEMBERED_TEXTS = 1024
"""A CLAUDE.md often repeats an AGENTS.md, and the page reads both on each visit."""


@dataclass(frozen=True)
class Sentence:
    """A sentence that demands something."""

    text: str
    """On one line, with its markup."""
    line: int
    """Counts from 0."""
    heading: str
    lead: str
    """What introduces its list or heads its column, such as "Don't:" or "When you add a route:"."""
    context: str
    """Its paragraph, item or table row, and the code that it introduces."""
    quote: str
    """Its lead, itself and the next sentence, which often says what to do instead, in their own lines."""


@lru_cache(_REMEMBERED_TEXTS)
def sentences_in(text: str) -> tuple[Sentence, ...]:
    """The demanding sentences of paragraphs, lists, checklists and tables. Code and comments have none."""
    text = _TYPED_BULLET.sub(r"\1- ", text.replace("\xa0", " "))
    text = _TAG_LINE.sub("", _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text))
    return tuple(_Walk(text.split("\n")).through(SyntaxTreeNode(_PARSER.parse(text)), ""))


def masked(text: str) -> str:
    """The text with an `X` for each character of its code spans, so that nothing in them is a word."""
    return SPAN.sub(lambda span: "X" * len(span[0]), text)


class _Walk:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.heading = ""

    def through(self, parent: SyntaxTreeNode, lead: str) -> Iterator[Sentence]:
        """The sentences below a node. A list is led by the line before it, or else by its parent's lead."""
        for node in parent.children:
            if node.type == "heading":
                self.heading = node.children[0].content
            elif node.type == "paragraph":
                yield from self._paragraph(node, lead)
            elif node.type == "table":
                yield from self._table(node)
            elif node.type.endswith("_list"):
                yield from self.through(node, _introduction(node) or lead)
            else:
                yield from self.through(node, lead)

    def _paragraph(self, node: SyntaxTreeNode, lead: str) -> Iterator[Sentence]:
        """A sentence that ends in a colon comes with the short code block that follows it."""
        below = node.next_sibling
        is_short = below and below.type == "fence" and below.content.count("\n") <= _LONGEST_CODE
        code = f"\n```\n{below.content}```" if below and is_short else ""
        for each in self._block(node.children[0].content, _line(node), lead):
            added = code if each.text.rstrip("*_").endswith(":") else ""
            if added or not _is_label(each.text):
                yield replace(each, context=each.context + added, quote=each.quote + added)

    def _table(self, table: SyntaxTreeNode) -> Iterator[Sentence]:
        head, *rows = (row for part in table.children for row in part.children)
        for row in rows:
            quote = "\n".join(self.lines[_line(each)].strip() for each in (head, row))
            for title, cell in zip(head.children, row.children, strict=False):
                yield from self._block(cell.children[0].content, _line(row), title.children[0].content, quote)

    def _block(self, block: str, line: int, lead: str, row: str = "") -> Iterator[Sentence]:
        is_led = bool(_LEAD.search(masked(lead)))
        pieces = _split(block)
        for number, (start, piece) in enumerate(pieces):
            text = " ".join(_CHECKBOX.sub("", piece).split())
            demands = (is_led and not number) or _CUE.search(masked(text))
            if demands and 0 < len(text) <= _LONGEST_SENTENCE:
                following = "".join(each for _, each in pieces[number + 1 : number + 2])
                lines = f"{'' if lead == self.heading and not is_led else lead}\n{piece}{following}"
                quote = row or "\n".join(map(str.strip, _CHECKBOX.sub("", lines.strip()).split("\n")))
                at = line + block.count("\n", 0, start)
                yield Sentence(text, at, self.heading, " ".join(lead.split()), row or block, quote)


def _is_label(text: str) -> bool:
    return text.rstrip("*_").endswith(":") and len(text.split()) < 4


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] if node.map else 0


def _introduction(items: SyntaxTreeNode) -> str:
    """The heading, label or sentence with a colon that stands right before a list, or ""."""
    before = items.previous_sibling
    if before is None or before.type not in ("heading", "paragraph"):
        return ""
    text = before.children[0].content
    last = _split(text)[-1][1].strip()
    is_label = re.search(r":[*_]*$|^\W*\*\*[^*]+\*\*$", last) or len(last.split()) < 4
    return last if (before.type == "heading" or is_label) and len(last) <= _LONGEST_LEAD else ""


def _split(block: str) -> list[tuple[int, str]]:
    """Each sentence with its offset. Where no line starts in lower case or with code, each line is one."""
    hidden = masked(block)
    cuts = {0, *(end.end() for end in _END.finditer(hidden))}
    if not re.search(r"\n\s*[a-z0-9(`\[]|,\s*\n|\b(?:a|an|the|to|of|in|and|or|must|should)\n", block):
        cuts |= {end.end() for end in re.finditer(r"\n\s*", hidden)}
    return [(start, block[start:end]) for start, end in pairwise([*sorted(cuts), len(block)])]
