"""Text beyond ASCII: accents, and the scripts that put no spaces between words."""

from __future__ import annotations

import unicodedata

_UNSPACED = (
    ("\u0e00", "\u0eff"),  # Thai, Lao
    ("\u3005", "\u3007"),  # ideographic marks
    ("\u3040", "\u30ff"),  # kana
    ("\u3400", "\u9fff"),  # Han
    ("\uac00", "\ud7af"),  # Hangul, whose particles are joined to the word
    ("\uf900", "\ufaff"),
    ("\U00020000", "\U0003ffff"),
)
_OPTIONAL_MARKS = (("\u0300", "\u036f"), ("\u0591", "\u05c7"), ("\u064b", "\u065f"), ("\ufe00", "\ufe0f"))
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe"})


def split_words(text: str) -> list[str]:
    """The words of a text whose ASCII punctuation is already blank. An unspaced run is one word."""
    text = unicodedata.normalize("NFKC", text)
    table = {ord(character): _spaced(character) for character in set(text)}
    # Each unspaced character stands between two marks; where two marks meet, the run goes on.
    return text.translate(table).replace("\0\0", "").replace("\0", " ").split()


def _spaced(character: str) -> str:
    if character not in "_-" and unicodedata.category(character)[0] not in "LNM":
        return " "
    return f"\0{character}\0" if is_unspaced(character) else character


def is_unspaced(character: str) -> bool:
    return character >= _UNSPACED[0][0] and _within(character, _UNSPACED)


def fold(word: str) -> str:
    """The word without case or accents."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    plain = "".join(letter for letter in letters if not _within(letter, _OPTIONAL_MARKS))
    return unicodedata.normalize("NFC", plain).translate(_PLAIN_LETTERS)


def pairs(run: str) -> list[str]:
    """Overlapping pairs of characters, which stand in for the words of an unspaced run."""
    return [run[at : at + 2] for at in range(len(run) - 1)] or [run]


def _within(character: str, ranges: tuple[tuple[str, str], ...]) -> bool:
    return any(first <= character <= last for first, last in ranges)
