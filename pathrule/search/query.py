"""The terms to look up for some words, and how much each counts."""

from __future__ import annotations

from pathrule.search.stems import stem
from pathrule.search.terms import forms_of, is_unspaced
from pathrule.search.vocabulary import COMPLIMENTED, COMPLIMENTS, PARTICLES, is_everyday

MOST_TERMS = 400
EVERYDAY_WEIGHT = 0.3
_PIECE_WEIGHT = 0.75
"""For a piece of an identifier, a pair from an unspaced script, and two words read as one."""
_TOPIC_WEIGHT, _FURTHER_CUE, _MOST_FOR_TOPIC = 0.7, 0.15, 1.0
_HEX_DIGITS = "0123456789abcdefABCDEF"


class Query:
    """The terms of a text, with their weights.

    `weights` and `typed` give each term its weight and the user's own spelling. `subjects` are the user's
    words that say what the text is about; small talk has none. `cues` may point to a topic: telling terms,
    and any two terms side by side, with their spelling.
    """

    __slots__ = ("_last", "cues", "subjects", "typed", "weights")

    def __init__(self, words: list[str]) -> None:
        self.weights: dict[str, float] = {}
        self.typed: dict[str, str] = {}
        self.cues: dict[str, str] = {}
        self._last = "", ""
        before = ""
        for word in words:
            self._add_word(word, courtesy=before in COMPLIMENTS and word.lower() in COMPLIMENTED)
            before = word.lower()
        self.subjects = {self.typed[term] for term in self.weights if self.is_subject(term)}
        for at in range(1, len(words)):
            self._add_compound(words[at - 1], words[at])
        self.cues |= {term: word for term, word in self.typed.items() if self.is_subject(term)}

    def add_topics(self, found: list[tuple[str, str]]) -> None:
        """Look for these topics too, each given with its cue. A topic with several cues counts more."""
        for cue, topic in found:
            weight = self.weights[topic] + _FURTHER_CUE if topic in self.weights else _TOPIC_WEIGHT
            self.weights[topic] = min(weight, _MOST_FOR_TOPIC)
            self.typed.setdefault(topic, self.cues[cue])

    def is_subject(self, term: str) -> bool:
        return self.weights[term] > EVERYDAY_WEIGHT

    def _add_word(self, word: str, courtesy: bool) -> None:
        forms = forms_of(word)
        whole = word.lower().replace("_", "").replace("-", "")
        for form in forms:
            weight = 1.0 if len(forms) == 1 or form == whole else _PIECE_WEIGHT
            if courtesy or is_everyday(form):
                weight *= EVERYDAY_WEIGHT
            term = stem(form)
            self._add(term, form if is_unspaced(word) else word, weight)
            self._add_pair(term, word)
        if _is_hex_colour(word):
            self.cues["hex"] = word

    def _add_pair(self, term: str, word: str) -> None:
        last_term, last_word = self._last
        if last_term and len(self.cues) < MOST_TERMS:
            self.cues[f"{last_term} {term}"] = word if word == last_word else f"{last_word} {word}"
        self._last = term, word

    def _add_compound(self, first: str, second: str) -> None:
        """Add two words as one term, so that `time zone` finds timezone, and `logged in` finds login."""
        joined = (first + second).lower()
        if not (joined.isascii() and joined.isalpha()):
            return
        if second in PARTICLES:
            joined = stem(first.lower()) + second
        elif min(len(first), len(second)) < 3:
            return
        if not is_everyday(joined):
            self._add(stem(joined), f"{first} {second}", _PIECE_WEIGHT)

    def _add(self, term: str, typed: str, weight: float) -> None:
        if weight > self.weights.get(term, 0.0) and len(self.weights) < MOST_TERMS:
            self.weights[term], self.typed[term] = weight, typed


def _is_hex_colour(word: str) -> bool:
    """Whether a word is a colour such as ff6600. Digits alone or letters alone (facade) are not."""
    return len(word) == 6 and not (word.strip(_HEX_DIGITS) or word.isdigit() or word.isalpha())
