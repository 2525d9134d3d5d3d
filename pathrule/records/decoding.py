"""Bytes to text and back, for files however an editor saved them."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# What other code pages and damaged UTF-8 look like in Windows-1252: runs of accents, and rare signs.
_NOT_WESTERN = r"[^\x00-\x7f]{3}|[ÂÃ][^\x00-\x7f]|[\x80-\x9fƒ†‡ˆ‰‹›˜¤¥¦¨¬¯³¶¸¹¼¾ðþÐÞýÝ]"


class NotText(ValueError):
    """The bytes are no text in any encoding that we know."""


class Decoded(NamedTuple):
    text: str
    """Without a byte order mark, and with plain newlines."""
    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"
    doubtful: bool = False
    """The encoding is a guess, and the result does not look right: tell the user."""

    @property
    def is_guess(self) -> bool:
        """Whether the encoding is a code page. Nothing in a file tells one from another."""
        return not self.encoding.startswith("utf")

    def encode(self, text: str) -> bytes:
        """Encode other text the same way. What a code page cannot hold makes the file UTF-8."""
        text = text.replace("\n", self.newline)
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8")


def decode(data: bytes) -> Decoded:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252, with any kind of newline. Raises NotText."""
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", _unmarked(data)))
    doubtful = False
    try:
        text = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or mark:
            raise NotText(f"it is damaged {encoding.upper()} (at byte {error.start + len(mark)})") from None
        text, encoding = _in_code_page(data)
        doubtful = bool(re.search(_NOT_WESTERN, text))
    if "\0" in text:
        raise NotText("it is not a text file")
    newline = "\n"
    if "\r" in text:
        newline = "\r\n" if "\r\n" in text else "\n" if "\n" in text else "\r"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.lstrip("\ufeff"), encoding, mark, newline, doubtful)


def _unmarked(data: bytes) -> str:
    """Guess the encoding of bytes without a mark. UTF-16 shows in the zero half of each ASCII character."""
    start = data[:200]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) * 8 <= len(start):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def _in_code_page(data: bytes) -> tuple[str, str]:
    """Decode as Windows-1252 or else Latin-1, on every machine, so that a team reads one text."""
    try:
        return data.decode("cp1252"), "cp1252"
    except UnicodeDecodeError:
        return data.decode("latin-1"), "latin-1"
