"""Tells text that gives orders, which becomes a rule, from text that describes, which becomes a memory."""

from __future__ import annotations

import re

from pathrule.importing.instructions.markdown import prose

_MARKUP = re.compile(r"`[^`\n]*`|<!--.*?-->|^[ \t>]*(?:[-+*]|\d+[.)])[ \t]+(?:\[[ xX]\])?|[*_]", re.MULTILINE)
_OPENING = r"(?:^|[:;,—–] | - )[^\w\n]*(?:please )?"
_STRICT = re.compile(
    rf"(?i){_OPENING}(?:never|always|do not|don['’]t)\b(?! \w*(?:ed|[^s]s)\b)|\bmust\b"
    r"|\b(?:you|we|should) (?:never|always)\b|\b(?:is|are) (?:forbidden|prohibited|not allowed|mandatory)\b"
)
_MILD = re.compile(
    rf"(?i){_OPENING}(?:avoid|ensure|follow|keep|make sure|no|only|prefer|put|treat|use|write)\b"
    r"|\bshould\b|\b(?:instead of|rather than)\b"
)


def gives_orders(text: str) -> bool:
    """Whether a text has a strict order (must, never, always, do not), or milder ones in half its sentences.

    Code and headings do not count, and neither does a description such as "is never called".
    """
    lines = (_MARKUP.sub("", line).strip() for line in prose(text).split("\n") if not line.startswith("#"))
    sentences = [each for line in lines for each in re.split(r"(?<=[.!?]) +", line) if re.search(r"\w", each)]
    if any(map(_STRICT.search, sentences)):
        return True
    return 2 * sum(bool(_MILD.search(each)) for each in sentences) >= max(len(sentences), 1)
