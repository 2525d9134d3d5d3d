"""Finds knowledge that has gone stale, and settles each finding when asked to.

`queue.FINDERS` names the module that looks for each kind of finding.
"""

from pathrule.review.queue import prepare_review, review
from pathrule.review.results import Action, Kind, Review, ReviewFinding, Settled
from pathrule.review.settling import settle, with_shell_rights

__all__ = [
    "Action",
    "Kind",
    "Review",
    "ReviewFinding",
    "Settled",
    "prepare_review",
    "review",
    "settle",
    "with_shell_rights",
]
