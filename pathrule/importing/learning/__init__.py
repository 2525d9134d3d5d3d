"""Proposes draft memories from the reverts and the explained fixes in git's history."""

from pathrule.importing.learning.proposing import DEFAULT_LIMIT, Learned, ProposedLesson, learn

__all__ = ["DEFAULT_LIMIT", "Learned", "ProposedLesson", "learn"]
