"""Runs the finders, and lists what they found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import get_args

from pathrule.base.errors import UserError
from pathrule.cache.reader import DAMAGE
from pathrule.index.update import collector_paused
from pathrule.operations.dismissals import Dismissals
from pathrule.operations.record_views import RecordSummary
from pathrule.review import (
    broken_links,
    changed_sentences,
    changed_sources,
    conflicts,
    drafts,
    duplicates,
    exceptions,
    expired,
    gone_files,
    gone_scopes,
    marked_wrong,
    often_denied,
    weakened_packs,
)
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem
from pathrule.review.results import Action, Kind, Review, ReviewFinding
from pathrule.workspace import Workspace

FINDERS: dict[Kind, Callable[[Inspection], Iterable[ReviewItem]]] = {
    "conflict": conflicts.find,
    "scope-gone": gone_scopes.find,
    "file-gone": gone_files.find,
    "broken-link": broken_links.find,
    "expired": expired.find,
    "source-changed": changed_sources.find,
    "sentence-changed": changed_sentences.find,
    "duplicate": duplicates.find,
    "idle-exception": exceptions.find_idle,
    "pack-weakened": weakened_packs.find,
    "waived": exceptions.find_waivers,
    "marked-wrong": marked_wrong.find,
    "often-denied": often_denied.find,
    "draft": drafts.find,
}


@collector_paused()
def review(
    workspace: Workspace,
    *,
    kinds: Sequence[str] = (),
    dismissed: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> Review:
    """The open findings or, with `dismissed`, those that were dismissed. It changes nothing."""
    if unknown := set(kinds) - set(get_args(Kind)):
        raise UserError(f"there is no kind of finding '{min(unknown)}'; use {', '.join(get_args(Kind))}")
    if offset < 0 or (limit or 0) < 0:
        raise UserError("the offset and the limit cannot be negative")
    inspection = Inspection(workspace)
    dismissals = Dismissals(workspace)
    found = [each for kind in FINDERS if not kinds or kind in kinds for each in items_of(inspection, kind)]
    hidden = {item.id for item in found if item in dismissals}
    listed = [item for item in found if (item.id in hidden) == dismissed]
    return Review(
        findings=[as_finding(workspace, item, dismissed) for item in listed[offset:][:limit]],
        total=len(listed),
        counts=Counter(item.kind for item in listed),
        failing=0 if dismissed else sum(item.fails for item in listed),
        dismissed=len(hidden),
        notices=list(dict.fromkeys(inspection.notices)),
    )


def prepare_review(workspace: Workspace) -> None:
    """Compare the records' texts ahead of a review in this process, which is most of its work."""
    with suppress(UserError, OSError, *DAMAGE):  # The review itself will tell.
        review(workspace, kinds=["duplicate"], limit=0)


def items_of(inspection: Inspection, kind: Kind) -> list[ReviewItem]:
    distinct = {item.id: item for item in FINDERS[kind](inspection)}
    return sorted(distinct.values(), key=lambda item: (item.entries[0].id, item.facts))


def as_finding(workspace: Workspace, item: ReviewItem, dismissed: bool) -> ReviewFinding:
    offered: dict[Action, bool] = {
        "apply": item.apply is not None,
        "verify": item.kind != "draft",
        "dismiss": not dismissed,
        "reopen": dismissed,
    }
    return ReviewFinding(
        id=item.id,
        kind=item.kind,
        records=[RecordSummary.of(workspace, entry) for entry in item.entries],
        evidence=item.evidence,
        fix=item.fix,
        actions=[action for action, is_offered in offered.items() if is_offered],
        shared=item.shared,
        fails=item.fails and not dismissed,
        dismissed=dismissed,
    )
