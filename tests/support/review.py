"""Shorthands for tests of `review`."""

from pathrule.review import review, settle
from tests.support.records import PERSON, workspace_of


def findings(repo, *kinds, **options):
    return review(workspace_of(repo), kinds=kinds, **options).findings


def only(repo, *kinds):
    (finding,) = findings(repo, *kinds)
    return finding


def act(repo, action, *kinds, actor=PERSON, **options):
    """Settle the one finding that there is."""
    return settle(workspace_of(repo, actor), only(repo, *kinds).id, action, **options)
