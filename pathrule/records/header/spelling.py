"""Telling which word someone meant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

_ALIKE = 0.8
_LONGEST_WORD = 40
# Other formats' keys, which resemble ours without being typos.
_FOREIGN = (
    *("resource", "resources", "patch", "generator", "verifier", "subtitle", "checklist", "checked"),
    *("stats", "states", "struct", "restrict", "district", "superseded"),
)
# `superseded_by` and `verified_at` say who or when, and never what our like-named keys say.
_WHO_OR_WHEN = re.compile(r"(?i:[_ -](?:by|at|on))$|[a-z](?:By|At|On)$")


@lru_cache(maxsize=1024)
def normalise_key(word: str) -> str:
    """One spelling for `stale_after`, `Stale-After` and `staleAfter`."""
    return word.strip().lower().replace("_", "").replace("-", "").replace(" ", "")


class Vocabulary:
    """The words that a place accepts. `synonyms` maps each to others, space-separated, that mean the same."""

    def __init__(self, words: Iterable[str], synonyms: Mapping[str, str] | None = None) -> None:
        self.words = tuple(words)
        self._exact = {normalise_key(word): word for word in self.words}
        self._guesses: dict[str, str | None] = {}
        self._meant = self._exact | {
            normalise_key(other): word
            for word, others in (synonyms or {}).items()
            for other in others.split()
        }

    def exact(self, typed: str) -> str | None:
        """The word, whatever its case and separators."""
        return self._exact.get(typed) or self._exact.get(normalise_key(typed))

    def meant(self, typed: str) -> str | None:
        """The word that this is, or is a synonym or likely typo of."""
        is_foreign = _WHO_OR_WHEN.search(typed) or normalise_key(typed) in _FOREIGN
        typed = normalise_key(typed)
        if typed in self._meant or is_foreign or len(typed) > _LONGEST_WORD:
            return self._meant.get(typed)
        if typed not in self._guesses:
            self._guesses[typed] = self._guess(typed)
        return self._guesses[typed]

    def _guess(self, typed: str) -> str | None:
        from difflib import get_close_matches

        swapped = [word for word in self._meant if sorted(word) == sorted(typed)]
        close = swapped or get_close_matches(typed, self._meant, n=1, cutoff=_ALIKE)
        return self._meant[close[0]] if close else None

    def __str__(self) -> str:
        return f"{', '.join(self.words[:-1])} or {self.words[-1]}"
