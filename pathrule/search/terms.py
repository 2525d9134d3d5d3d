"""Turns text into terms. Records and prompts go through the same steps, so that they meet."""

from __future__ import annotations

from pathrule.search.stems import stem
from pathrule.search.vocabulary import FUNCTION_WORDS

LONGEST_TERM = 64
_UNSPACED = (
    ("\u0e00", "\u0eff"),  # Thai, Lao
    ("\u3005", "\u3007"),  # ideographic marks
    ("\u3040", "\u30ff"),  # kana
    ("\u3400", "\u9fff"),  # Han
    ("\uac00", "\ud7af"),  # Hangul, whose particles are joined to the word
    ("\uf900", "\ufaff"),
    ("\U00020000", "\U0003ffff"),
)
_PLAIN_LETTERS = {
    # Accents, Hebrew and Arabic vowel points, and variation selectors: all are optional in writing.
    **dict.fromkeys(
        [*range(0x300, 0x370), *range(0x591, 0x5C8), *range(0x64B, 0x660), *range(0xFE00, 0xFE10)]
    ),
    **str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe"}),
}
_LANGUAGES = (("C++", "Cpp"), ("c++", "cpp"), ("C#", "Csharp"), ("c#", "csharp"))
_PUNCTUATION = bytes(range(32)) + b"!\"#$%&'()*+,./:;<=>?@[\\]^`{|}~\x7f"
_BLANK_PUNCTUATION = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


def split_words(text: str) -> list[str]:
    """The words as they were typed. An identifier such as `max_retries` or `pre-commit` is one word."""
    if "#" in text or "++" in text:
        for name, spelled in _LANGUAGES:
            text = text.replace(name, spelled)
    text = text.encode("utf-8", "replace").translate(_BLANK_PUNCTUATION).decode()
    if text.isascii():
        return text.split()
    import unicodedata

    text = unicodedata.normalize("NFKC", text)
    table = {}
    for character in set(text):
        if character not in "_-" and unicodedata.category(character)[0] not in "LNM":
            table[ord(character)] = " "
        elif is_unspaced(character):
            table[ord(character)] = f"\0{character}\0"
    # Each unspaced character now stands between two marks; where two marks meet, the run goes on.
    return text.translate(table).replace("\0\0", "").replace("\0", " ").split()


def terms_of(word: str) -> list[str]:
    """The terms of one word. An identifier gives its parts and then the whole."""
    return [stem(form) for form in forms_of(word)]


def forms_of(word: str) -> list[str]:
    """Return a word's parts before stemming: in lower case, without accents or words such as "the"."""
    if word.isascii() and word.isalpha() and word.islower():  # Most words, and the quickest way.
        return [word[:LONGEST_TERM]] if len(word) > 1 and word not in FUNCTION_WORDS else []
    if is_unspaced(word):
        # Overlapping pairs of characters stand in for the words.
        return [word[at : at + 2] for at in range(len(word) - 1)] or [word]
    forms = [part.lower() if part.isascii() else _fold(part) for part in _parts(word)]
    if len(forms) > 1:
        forms.append("".join(forms))
    return [form[:LONGEST_TERM] for form in forms if len(form) > 1 and form not in FUNCTION_WORDS]


def is_unspaced(word: str) -> bool:
    """Whether this is a run of a script that puts no spaces between its words."""
    return word[0] >= _UNSPACED[0][0] and any(first <= word[0] <= last for first, last in _UNSPACED)


def _fold(word: str) -> str:
    from unicodedata import normalize

    return normalize("NFC", normalize("NFKD", word.casefold()).translate(_PLAIN_LETTERS))


def _parts(word: str) -> list[str]:
    pieces = word.replace("_", " ").replace("-", " ").split()
    if word.islower() or word.isupper():
        return pieces
    return [part for piece in pieces for part in _split_camel_case(piece)]


def _split_camel_case(word: str) -> list[str]:
    """Split `parseHTTPHeader` into parse, HTTP and Header. A plural such as `URLs` stays whole."""
    starts = [0]
    for at in range(1, len(word)):
        if word[at].isupper():
            after = word[at + 1 : at + 3]
            if not word[at - 1].isupper() or (len(after) == 2 and after.isalpha() and after.islower()):
                starts.append(at)
    return [word[start:end] for start, end in zip(starts, [*starts[1:], len(word)], strict=True)]
