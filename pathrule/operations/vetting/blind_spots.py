"""Finds the checks and scopes that are valid, but cannot do what they were written for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from pathrule.actions.action import COMMIT, READ, WRITES
from pathrule.base.globs import ANY_DEPTH, Pattern, has_wildcard, translate
from pathrule.base.places import STORE
from pathrule.cache.record import CachedRecord
from pathrule.checks.check import AnyCheck
from pathrule.checks.subjects import MOMENTS
from pathrule.operations.vetting.scope_hints import file_and_folder_names
from pathrule.records.model import Record
from pathrule.records.scopes import is_within
from pathrule.workspace import Workspace

_GIT = ".git"
_OTHER_NOTATION = re.compile(
    r"\[(?:[!^][^\]/]+|(?:\w*\w-\w)+(?<![a-z]{2}-[a-z])(?<![a-z]-[a-z]{2})[\w.-]?|\d+|\[:\w+:\])\]"
    r"|(?<=[\w*?.-])\[\w+\]|[@+!?]\([^()/]*\)|\{\w+\.\.\w+\}|^\^|\$$|[|;]"
)
"""What other tools' patterns have. A route's folder, such as `[id]` or `(shop)`, is a plain name."""
_FILE_NAME = re.compile(r"\*.*\.\w+")


def new_blind_spots(workspace: Workspace, old: Record | None, new: Record) -> list[str]:
    """Those of a record whose scope or checks are being written."""
    names = ("paths", "exclude", "checks", "enforcement", "status")
    if new.status == "deprecated" or (
        old and all(getattr(old, name) == getattr(new, name) for name in names)
    ):
        return []
    return blind_spots(workspace, new)


def blind_spots(workspace: Workspace, record: Record | CachedRecord) -> list[str]:
    found = list(_scope_flaws(workspace, record))
    for check in record.checks:
        found += check.flaws()
        found += filter(None, (_misplaced(workspace, check, scope) for scope in record.paths))
    return list(dict.fromkeys(found))


def _scope_flaws(workspace: Workspace, record: Record | CachedRecord) -> Iterator[str]:
    if record.checks and not record.paths:
        yield "it has no path, so its checks never run; give it one, or `.` for the whole repository"
    for scope in record.paths if record.exclude else ():
        if is_within(scope, record.exclude):
            yield f"`exclude` covers all of {scope}, so nothing applies there; exclude less"
    for scope in (*record.paths, *record.exclude):
        found = _OTHER_NOTATION.search(scope)
        if found and not any(found[0] in name for name in file_and_folder_names(workspace)):
            yield (
                f"`{found[0]}` in {scope} is taken literally, and no file has it in its name; "
                "a scope knows only `*`, `**`, `?` and `{a,b}`"
            )


def _misplaced(workspace: Workspace, check: AnyCheck, scope: str) -> str:
    """Why a check sees nothing, or little, in this part of its rule's scope. Empty if all is well."""
    patterns = translate(scope)
    if {COMMIT, READ, *WRITES, *MOMENTS}.isdisjoint(check.triggers):
        if all(_is_file(workspace, pattern) for pattern in patterns):
            return (
                f"{check.kind} goes by the folder that the agent works in, so it never fires for the "
                f"files {scope}; give it a rule of its own on a folder"
            )
    elif all(_GIT in pattern for pattern in patterns):
        if check.reads_text:
            return f"{check.kind} never fires in {scope}, since no text in {_GIT}/ is checked"
        return f"{check.kind} sees only what an agent does to {scope} directly, and not what git does there"
    elif check.reads_text and all(pattern[:1] == (STORE,) for pattern in patterns):
        return f"{check.kind} never fires in {scope}, since no text in {STORE}/ is checked"
    return ""


def _is_file(workspace: Workspace, pattern: Pattern) -> bool:
    if not pattern:
        return False
    if ANY_DEPTH in pattern or any(map(has_wildcard, pattern)):
        return bool(_FILE_NAME.fullmatch(pattern[-1]))
    return os.path.isfile(os.path.join(workspace.root, *pattern))
