"""Spells out the characters that a page cannot show or a browser would change, and reads them back."""

from __future__ import annotations

import re

# Controls, marks that reorder the text around them, and halves of characters that UTF-8 cannot hold.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escaped(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def unescaped(text: str, original: str) -> str:
    """The edited form of `escaped(original)`, with the original's own unseen characters back in it."""
    for character in set(_UNSEEN.findall(original)):
        text = text.replace(escaped(character), character)
    return text
