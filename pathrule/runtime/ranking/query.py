"""The terms to look up for some words, and how much each counts."""

from __future__ import annotations

from pathrule.runtime.ranking.stems import stem
from pathrule.runtime.ranking.terms import forms_of, is_unspaced
from pathrule.runtime.ranking.vocabulary import COMPLIMENTED, COMPLIMENTS, PARTICLES, is_everyday

MOST_TERMS = 400
EVERYDAY_WEIGHT = 0.3
_PIECE_WEIGHT = 0.75
"""For a piece of an identifier, a pair from an unspaced script, and two words read as one."""


class Query:
    """`weights` and `typed` give each term its weight and the user's own spelling.

    `subjects` are the user's words that say what the text is about. Small talk has none.
    """

    __slots__ = ("subjects", "typed", "weights")

    def __init__(self, words: list[str]) -> None:
        self.weights: dict[str, float] = {}
        self.typed: dict[str, str] = {}
        before = ""
        for word in words:
            self._add_word(word, courtesy=before in COMPLIMENTS and word.lower() in COMPLIMENTED)
            before = word.lower()
        self.subjects = {self.typed[term] for term in self.weights if self.is_subject(term)}
        for at in range(1, len(words)):
            self._add_compound(words[at - 1], words[at])

    def is_subject(self, term: str) -> bool:
        return self.weights[term] > EVERYDAY_WEIGHT

    def _add_word(self, word: str, courtesy: bool) -> None:
        forms = forms_of(word)
        whole = word.lower().replace("_", "").replace("-", "")
        for form in forms:
            weight = 1.0 if len(forms) == 1 or form == whole else _PIECE_WEIGHT
            if courtesy or is_everyday(form):
                weight *= EVERYDAY_WEIGHT
            self._add(form, form if is_unspaced(word) else word, weight)

    def _add_compound(self, first: str, second: str) -> None:
        """So that `time zone` finds timezone, and `logged in` finds login."""
        joined = (first + second).lower()
        if not (joined.isascii() and joined.isalpha()):
            return
        if second in PARTICLES:
            joined = stem(first.lower()) + second
        elif min(len(first), len(second)) < 3:
            return
        if not is_everyday(joined):
            self._add(joined, f"{first} {second}", _PIECE_WEIGHT)

    def _add(self, form: str, typed: str, weight: float) -> None:
        term = stem(form)
        if weight > self.weights.get(term, 0.0) and len(self.weights) < MOST_TERMS:
            self.weights[term], self.typed[term] = weight, typed
