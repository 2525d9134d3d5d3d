"""Decides between a record's body, its title and silence.

A title costs a line, so it needs little evidence. A body costs a paragraph and is taken as
instruction, so it needs much, and no close rivals. A score of about 0.75 is one word that only
this record has, in its title; about 0.5 is the same word in its body.
"""

from __future__ import annotations

from pathrule.runtime.ranking.hits import LIKELY, SURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.ranking.hits import Hit

MOST_SHOWN = 6
MOST_IN_FULL = 3

TITLE_SCORE = 0.35
TITLE_SHARE = 0.5
"""Of the best score."""
BODY_SCORE = 0.55
BODY_SHARE = 0.8
STRONG_SCORE = 1.2
"""Enough for a body however much else the prompt says."""
BODY_COVERAGE = 0.6


def judge(hits: list[Hit], subjects: set[str], pasted: bool) -> None:
    """Set the confidence of one passage's hits, which are in order, best first."""
    for place, hit in enumerate(hits):
        hit.doubt = _against_title(hit, place, hits[0], pasted)
        if not hit.doubt:
            hit.doubt = "only in pasted text" if pasted else _against_body(hit, hits, subjects)
            hit.confidence = LIKELY if hit.doubt else SURE


def _against_title(hit: Hit, place: int, best: Hit, pasted: bool) -> str:
    if pasted and hit.score < STRONG_SCORE:
        return "only in pasted text"
    if hit.score < TITLE_SCORE:
        return "no word that is rare in the records or in its title"
    if place >= MOST_SHOWN or hit.score < TITLE_SHARE * best.score:
        return "others match better"
    return ""


def _against_body(hit: Hit, hits: list[Hit], subjects: set[str]) -> str:
    contenders = [other for other in hits if other.score >= BODY_SHARE * hits[0].score]
    if hit not in contenders:
        return "another matches better"
    missing = sorted(subjects.difference(hit.words), key=lambda word: (-len(word), word))
    if hit.score < STRONG_SCORE and len(missing) > (1 - BODY_COVERAGE) * len(subjects):
        return "not " + " or ".join(f'"{word[:40]}"' for word in missing[:2])
    if hit.score < BODY_SCORE:
        return "no word that is rare in the records or in its title"
    if len(contenders) > (MOST_IN_FULL if hit.score >= STRONG_SCORE else 1):
        return "others match as well"
    return ""
