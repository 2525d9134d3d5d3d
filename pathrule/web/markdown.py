"""Renders a record's Markdown so that it can run nothing and load nothing."""

from __future__ import annotations

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup

_FOLLOWED = ("https://", "http://", "mailto:")
_HEADINGS_ABOVE = 2
"""The levels that the page itself uses."""


def blocks(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


def inline(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))


def _disarm(state: StateCore) -> None:
    for token in state.tokens:
        token.attrs.pop("style", None)  # A column's alignment, which the content policy forbids.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + _HEADINGS_ABOVE, 6)}"
        if token.children:
            token.children = list(map(_disarmed, token.children))


def _disarmed(token: Token) -> Token:
    """An image becomes its description. Only a link to another site leads anywhere."""
    if token.type == "image":
        return Token("text", "", 0, content=f"[image: {token.content or token.attrs['src']}]")
    if token.type == "link_open":
        target = str(token.attrs["href"])
        token.attrs = {"title": target}
        if target.lower().startswith(_FOLLOWED):
            token.attrs |= {"href": target, "rel": "noreferrer"}
    return token


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.core.ruler.push("disarm", _disarm)
