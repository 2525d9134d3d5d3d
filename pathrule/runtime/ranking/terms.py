"""Turns text into terms. Records and prompts go through the same steps, so that they meet."""

from __future__ import annotations

from pathrule.runtime.ranking.stems import stem
from pathrule.runtime.ranking.vocabulary import FUNCTION_WORDS

LONGEST_TERM = 64
_BLANK_PUNCTUATION = bytes(
    byte if byte > 127 or bytes([byte]).isalnum() or byte in b"_-" else 32 for byte in range(256)
)


def split_words(text: str) -> list[str]:
    """The words as they were typed. An identifier such as `max_retries` or `pre-commit` is one word."""
    text = text.encode("utf-8", "replace").translate(_BLANK_PUNCTUATION).decode()
    if text.isascii():
        return text.split()
    from pathrule.runtime.ranking import scripts

    return scripts.split_words(text)


def terms_of(word: str) -> list[str]:
    """The terms of one word. An identifier gives its parts and then the whole."""
    return [stem(form) for form in forms_of(word)]


def forms_of(word: str) -> list[str]:
    """What `terms_of` stems: lower case, without accents, and without words such as "the"."""
    if word.isascii():
        forms = [part.lower() for part in _parts(word)]
    else:
        from pathrule.runtime.ranking import scripts

        if scripts.is_unspaced(word[0]):
            return scripts.pairs(word)
        forms = [scripts.fold(part) for part in _parts(word)]
    if len(forms) > 1:
        forms.append("".join(forms))
    return [form[:LONGEST_TERM] for form in forms if len(form) > 1 and form not in FUNCTION_WORDS]


def _parts(word: str) -> list[str]:
    pieces = word.replace("_", " ").replace("-", " ").split()
    if word.islower() or word.isupper():
        return pieces
    return [part for piece in pieces for part in _split_camel_case(piece)]


def _split_camel_case(word: str) -> list[str]:
    """`parseHTTPHeader` is parse, HTTP and Header. A plural such as `URLs` stays whole."""
    starts = [0]
    for at in range(1, len(word)):
        if word[at].isupper():
            after = word[at + 1 : at + 3]
            if not word[at - 1].isupper() or (len(after) == 2 and after.isalpha() and after.islower()):
                starts.append(at)
    return [word[start:end] for start, end in zip(starts, [*starts[1:], len(word)], strict=True)]
