"""Applies, verifies, dismisses or reopens one finding."""

from __future__ import annotations

from collections.abc import Container

from pathrule.base.errors import UserError
from pathrule.cache.record import CachedRecord
from pathrule.operations.dismissals import Dismissals
from pathrule.operations.record_views import WriteResult
from pathrule.operations.vetting.authority import NeedsPerson
from pathrule.records.names import id_key
from pathrule.records.round_trip import record_in
from pathrule.records.store import StaleVersion
from pathrule.review.inspection import Inspection
from pathrule.review.item import VERIFY, ReviewItem
from pathrule.review.queue import FINDERS, as_finding, items_of
from pathrule.review.results import Action, Settled
from pathrule.workspace import Workspace, file_of_entry


def settle(
    workspace: Workspace,
    finding_id: str,
    action: Action,
    *,
    keep: str | None = None,
    versions: Container[str] = (),
) -> Settled:
    """Apply, verify, dismiss or reopen a finding.

    `keep` is the id of the record that stays, where applying supersedes one of two. The finding is looked for
    anew, so one whose evidence has changed since it was listed is refused. `versions` are those of the
    records as they were shown; if any are given, a record that has changed in any way raises StaleVersion.
    """
    inspection = Inspection(workspace)
    item = _find(inspection, finding_id.strip())
    if changed := [entry for entry in item.entries if versions and entry.version not in versions]:
        raise StaleVersion(record_in(file_of_entry(changed[0])))
    dismissals = Dismissals(workspace)
    finding = as_finding(workspace, item, item in dismissals)
    if action not in finding.actions:
        advice = item.fix if action == "apply" else f"You can {' or '.join(finding.actions)} it."
        raise UserError(f"there is nothing to {action} for {item.id}. {advice}")
    hides = action == "dismiss" or (action == "verify" and not item.verify)
    if hides and workspace.actor.is_agent:
        raise NeedsPerson(
            f"close {item.id} without a fix",
            ". If the finding is mistaken, tell the "
            f"user why, and that `pathrule review --{action} {item.id}` closes it",
        )
    remedy = {"apply": item.apply, "verify": item.verify or VERIFY}.get(action)
    with workspace.store.locked():
        writes = remedy(workspace, _keeping(item, keep)) if remedy else []
        sentences = list(map(_described, writes))
        if hides:
            records = sorted(entry.id for entry in item.entries)
            dismissals.add(
                item, "A finding of `pathrule review` that was dismissed", kind=item.kind, records=records
            )
            sentences.append(f"Dismissed {item.id} until its evidence changes.")
            if item.shared:
                sentences.append(f"Commit {workspace.shown(dismissals.file_of(item))} to share that.")
        elif action == "reopen":
            dismissals.remove(item)
            sentences.append(f"Reopened {item.id}.")
    return Settled(finding=finding, action=action, message=" ".join(sentences), writes=writes)


def with_shell_rights(workspace: Workspace) -> Workspace:
    """The workspace, with only an agent's rights if this is an agent's shell.

    A hook cannot see what a finding's fix would change.
    """
    return workspace.with_actor(is_agent=not workspace.actor.name.startswith("human:"))


def _find(inspection: Inspection, finding_id: str) -> ReviewItem:
    for kind in FINDERS:
        if kind == finding_id.rpartition("-")[0]:
            for item in items_of(inspection, kind):
                if item.id == finding_id:
                    return item
    raise UserError(
        f"there is no finding {finding_id[:80]}; it may be settled, or its evidence may have changed. "
        "`pathrule review` lists those there are"
    )


def _keeping(item: ReviewItem, keep: str | None) -> tuple[CachedRecord, ...]:
    if keep is None:
        return item.entries
    if id_key(keep) not in (id_key(entry.id) for entry in item.entries) or len(item.entries) < 2:
        names = " and ".join(entry.id for entry in item.entries)
        raise UserError(f"{item.id} is about {names}, so it offers no choice to keep {keep[:80]}")
    return tuple(sorted(item.entries, key=lambda entry: id_key(entry.id) != id_key(keep)))


def _described(write: WriteResult) -> str:
    is_deprecation = (write.action, write.status) == ("updated", "deprecated")
    verb = "Deprecated" if is_deprecation else write.action.capitalize()
    replaced = f", which now replaces {', '.join(write.superseded)}" if write.superseded else ""
    return f"{verb} {write.id}{replaced}."
