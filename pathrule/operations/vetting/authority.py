"""Who may lift a rule: never an agent, and never a personal record when the rule is the team's."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.records.model import Record
from pathrule.records.store import Write
from pathrule.records.strength import is_binding, weakens
from pathrule.workspace import Workspace


def require_authority(workspace: Workspace, write: Write) -> None:
    reason = write.old and (weakens(write.old, write.new) or _rewords(write.old, write.record))
    if reason and workspace.actor.is_agent:
        raise _needs_a_person(write.record.id, reason)
    if write.newly_superseded:
        _vet_superseding(workspace, write.record, write.newly_superseded)


def _rewords(old: Record, new: Record) -> str:
    """Why a change counts as rewording a binding rule, or "".

    Checks catch only part of what the words forbid, and a person who is asked decides by the words.
    """
    is_kept = new.title == old.title and new.body.strip().startswith(old.body.strip())
    return (
        "replaces its wording, which an agent may only append to" if is_binding(old) and not is_kept else ""
    )


def _vet_superseding(workspace: Workspace, new: Record, targets: list[str]) -> None:
    cache = workspace.cache(thorough=True)
    for entry in (entry for target in targets for entry in cache.by_id(target)):
        if entry.layer == "team" != new.layer:
            raise UserError(
                f"a {new.layer} record cannot supersede {entry.id}, which is the team's; "
                "make it a team record, or leave out `supersedes`"
            )
        if entry.binding and workspace.actor.is_agent:
            raise _needs_a_person(entry.id, "supersedes the rule")


def _needs_a_person(rule_id: str, reason: str) -> UserError:
    return UserError(
        f"only a person may weaken rule {rule_id}, and this change {reason}. "
        "If the rule is wrong, tell the user why and leave the change to them"
    )
