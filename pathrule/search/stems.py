"""Word stems for English and Russian. A stem need not be a word: it only has to be shared."""

from __future__ import annotations

_VOWELS = frozenset("aeiouy")
_IRREGULAR = {
    "aliases": "alias",
    "apis": "api",
    "broke": "break",
    "broken": "break",
    "built": "build",
    "caught": "catch",
    "children": "child",
    "frozen": "freeze",
    "hidden": "hide",
    "ids": "id",
    "indices": "index",
    "paid": "pay",
    "prs": "pr",
    "ran": "run",
    "sent": "send",
    "shown": "show",
    "thrown": "throw",
    "uris": "uri",
    "written": "write",
    "wrote": "write",
}
_ONLY_LOOK_INFLECTED = frozenset({"alias", "canvas", "embed", "https", "news", "setting", "staging"})
_ONLY_LOOK_DERIVED = frozenset(
    {"accounting", "container", "controller", "exception", "heading", "locale", "production", "provider"}
)
"""To a programmer these are not forms of account, contain, control and so on."""
_DERIVATIONS = (
    # Ending, replacement, and the fewest letters that must stand before it. The first that fits wins.
    ("ification", "ifi", 3),
    ("ization", "iz", 3),
    ("isation", "iz", 3),
    ("ibility", "", 4),
    ("ability", "", 4),
    ("uration", "", 4),
    ("ation", "", 5),
    ("ation", "at", 3),
    ("ator", "", 5),
    ("ator", "at", 3),
    ("ssion", "ss", 4),
    ("tion", "t", 4),
    ("ment", "", 5),
    ("ency", "", 5),
    ("ence", "", 5),
    ("ent", "", 6),
    ("able", "", 4),
    ("ible", "", 5),
    ("ness", "", 4),
    ("ure", "", 4),
    ("ally", "al", 4),
    ("ely", "e", 4),
    ("tly", "t", 4),
    ("ate", "", 5),
    ("at", "", 5),
    ("ise", "iz", 5),
    ("is", "iz", 5),
    ("er", "", 5),
    ("ur", "", 4),
)
_DERIVED_ENDINGS = tuple(ending for ending, _, _ in _DERIVATIONS)
_RUSSIAN_ENDINGS = (
    "ировать ованием ования ование ениями ением ениях ения ение ении иями ться ами ями ого его ому ему "
    "ыми ими ать ять ить еть ует уют иях ием ией ия ие ии ию ая яя ое ее ые ыи ои еи ую юю ом ем ам ям ах "
    "ях ов ев ых их ым им ет ит ут ют ат ят а я о е ы и у ю ь"
)


def stem(word: str) -> str:
    """The stem of a lower-case word without accents."""
    if word.isascii():
        return _english(word) if word.isalpha() else word
    return _russian(word) if "а" <= word[-1] <= "я" else word


def _english(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3:
        return word
    if (singular := word.removesuffix("s")) in _ONLY_LOOK_DERIVED:
        return singular
    word = _underived(_uninflected(word))
    if len(word) > 3 and word[-1] == "y":
        return word[:-1] + "i"
    if len(word) > 3 and word[-1] == "e" and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "sfz" else word


def _uninflected(word: str) -> str:
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if word[-1] == "s" and word[-2] not in "sui" and word not in _ONLY_LOOK_INFLECTED:
        word = word[:-1]
    if word in _ONLY_LOOK_INFLECTED or word.endswith("eed"):
        return word
    base = word[:-3] if word.endswith("ing") else word[:-2] if word.endswith("ed") else word
    if base == word or len(base) < 2 or _VOWELS.isdisjoint(base):
        return word
    return base + "e" if len(base) == 2 or _is_short(base) else base


def _is_short(base: str) -> bool:
    """Whether a final e makes this another word, as with plan and plane."""
    return base[-1] not in "aeiouywx" and base[-2] in _VOWELS and _VOWELS.isdisjoint(base[:-2])


def _underived(word: str) -> str:
    if not word.endswith(_DERIVED_ENDINGS):
        return word
    for ending, replacement, before in _DERIVATIONS:
        if word.endswith(ending) and len(word) - len(ending) >= before:
            return word[: -len(ending)] + replacement
    return word


def _russian(word: str) -> str:
    for ending in _RUSSIAN_ENDINGS.split():
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word[: -len(ending)]
    return word
