"""Backslash escapes, as `$'...'`, `echo -e` and `printf` read them."""

from __future__ import annotations

_LETTERS = dict(zip("abeEfnrtv\\", "\a\b\x1b\x1b\f\n\r\t\v\\", strict=True))
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}


def unescape(text: str, *, echo: bool = False) -> str:
    """Replace each backslash escape with its character.

    For `echo`, octal numbers start with a zero and quotes keep their backslash.
    """
    pieces = []
    at = 0
    while (slash := text.find("\\", at)) >= 0:
        character, size = _escape(text[slash + 1 : slash + 10], echo)
        pieces += [text[at:slash], character]
        at = slash + 1 + size
    return "".join(pieces) + text[at:]


def _escape(text: str, echo: bool) -> tuple[str, int]:
    """Return the character that the text after a backslash stands for, and the escape's length."""
    letter = text[:1]
    if letter in _LETTERS:
        return _LETTERS[letter], 1
    if letter in ("'", '"', "?") and not echo:
        return letter, 1
    if digits := _leading(text[1 : 1 + _HEX_DIGITS.get(letter, 0)], "0123456789abcdefABCDEF"):
        return chr(min(int(digits, 16), 0x10FFFF)), 1 + len(digits)
    if (letter == "0" or not echo) and (digits := _leading(text[: 3 + echo], "01234567")):
        return chr(int(digits, 8) & 0xFF), len(digits)
    return "\\", 0


def _leading(text: str, characters: str) -> str:
    return text[: len(text) - len(text.lstrip(characters))]
