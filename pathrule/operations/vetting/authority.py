"""Who may lift a rule: not an agent, unless it is its own; and no personal record, if it is the team's."""

from __future__ import annotations

from collections.abc import Sequence

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.base.places import git_folder
from pathrule.records.files import is_inside
from pathrule.records.model import Record
from pathrule.records.provenance import cited_directives
from pathrule.records.store import Write
from pathrule.records.strength import is_binding, weakenings, weakens
from pathrule.workspace import Workspace


class NeedsPerson(UserError):
    """An agent may not do this `deed`. The `advice` is addressed to the agent."""

    def __init__(self, deed: str, advice: str) -> None:
        super().__init__(f"only a person may {deed}{advice}")
        self.deed = deed


class Unconfirmed(UserError):
    """A change would weaken an `ask` or `strict` rule, and its actor wants to be told of that first."""


def require_authority(workspace: Workspace, write: Write) -> None:
    reason = write.old and (weakens(write.old, write.new) or _rewords(write.old, write.record))
    if reason and write.old and not _may_lift(workspace, write.old.file, write.old.version):
        raise _needs_a_person(write.record.id, reason)
    if workspace.actor.is_agent and write.old and _approves(write.old, write.record):
        raise NeedsPerson(f"approve rule {write.record.id}", "; ask the user to run `pathrule enforce`")
    if write.newly_superseded:
        _vet_superseding(workspace, write.record, write.newly_superseded)
    if write.old and workspace.actor.confirmed is not None:
        warning = _warning(write.old, write.new)
        if warning and warning not in workspace.actor.confirmed:
            raise Unconfirmed(warning)


def _warning(old: Record, new: Record | None) -> str:
    """What a person is told before a change that weakens a rule, or ""."""
    if not (reasons := list(dict.fromkeys(weakenings(old, new)))):
        return ""
    outcome = "weakens" if new and is_binding(new) else "ends the enforcement of"
    return f"This {outcome} the {old.enforcement} rule {old.id}: it {', and '.join(reasons)}."


def rules_made_own(workspace: Workspace, writes: Sequence[Write]) -> dict[str, str]:
    """What these writes, which are about to be applied, add to an agent's `own_rules`.

    Tightening a rule that was in force already does not make it the agent's.
    """
    return {
        new.file: new.version
        for old, new in ((write.old, write.new) for write in writes if workspace.actor.is_agent)
        if new and is_binding(new)
        if not (old and is_binding(old)) or _may_lift(workspace, old.file, old.version)
    }


def _may_lift(workspace: Workspace, file: str, version: str) -> bool:
    """Whether the actor is a person, or wrote this very version of the rule and no one has committed it."""
    actor = workspace.actor
    return not actor.is_agent or (actor.own_rules.get(file) == version and not _is_committed(workspace, file))


def _is_committed(workspace: Workspace, file: str) -> bool:
    if not git_folder(workspace.root) or not is_inside(file, workspace.root):
        return False
    status = ("--literal-pathspecs", "status", "--porcelain", "--ignored", "--untracked-files=all")
    try:
        return not git(workspace.root, *status, "--", file)
    except GitError:
        return True


def _approves(old: Record, new: Record) -> bool:
    """Whether a change puts in force a rule that was drafted for a written directive."""
    return old.status != "stable" == new.status and bool(cited_directives(old))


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
        if entry.binding and not _may_lift(workspace, entry.file, entry.version):
            raise _needs_a_person(entry.id, "supersedes the rule")


def _needs_a_person(rule_id: str, reason: str) -> UserError:
    return NeedsPerson(
        f"weaken rule {rule_id}, and this change {reason}",
        ". If the rule is wrong, tell the user why and leave the change to them",
    )
