"""Tells a check's author how many matches it has in today's tree."""

from __future__ import annotations

from dataclasses import replace

from pathrule.base.git import GitError
from pathrule.records.model import Record
from pathrule.workspace import Workspace

_SECONDS = 1.5


def existing_matches(workspace: Workspace, old: Record | None, new: Record | None) -> list[str]:
    """A hint on the checks that are new, or on all if the scope has changed. No match, no hint."""
    if not (new and new.checks) or new.status == "deprecated":
        return []
    from pathrule.replay.existing import can_judge, count_existing

    known = old.checks if old and (old.paths, old.exclude) == (new.paths, new.exclude) else ()
    if not (checks := tuple(check for check in new.checks if can_judge(new, check) and check not in known)):
        return []
    try:
        found = count_existing(
            workspace.root,
            [replace(new, checks=checks)],
            ignores_case=(workspace.lagging_cache() or workspace.cache()).ignores_case,
            seconds=_SECONDS,
        )
    except GitError:
        return []
    matches, files = found.matches[new.id], found.files[new.id]
    counted = f"{matches:,} existing match{'es' * (matches != 1)}"
    if matches:
        counted += f" in {files:,} file{'s' * (files != 1)}, such as {found.first[new.id]}; they may stay"
    if found.looked_at < found.total:
        part = f"the first {found.looked_at:,} of {found.total:,} files"
        return [f"{part} have {counted}. `pathrule replay {new.id}` counts them all"]
    return (
        [f"today's tree has {counted}. `pathrule replay {new.id}` tries it on past commits"]
        if matches
        else []
    )
