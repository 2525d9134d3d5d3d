"""Finds knowledge that has gone stale, and settles each finding when asked to.

`queue.FINDERS` names the module that looks for each kind of finding.
"""

from pathrule.review.queue import review
from pathrule.review.results import Action, Kind, Review, ReviewFinding, Settled
from pathrule.review.settling import at_a_shell, settle

__all__ = [
    "Action",
    "Kind",
    "Review",
    "ReviewFinding",
    "Settled",
    "at_a_shell",
    "review",
    "settle",
]
