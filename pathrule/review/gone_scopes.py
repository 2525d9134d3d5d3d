"""A scope that once matched files, and matches none now. One that never did may be meant for the future."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from pathrule.actions.action import CREATE, READ
from pathrule.base.globs import fold, literal_prefix, translate
from pathrule.cache.record import CachedRecord
from pathrule.records.model import WHOLE_REPOSITORY, Example, Record
from pathrule.review.deleted_files import DeletedFiles, Fate
from pathrule.review.inspection import Inspection
from pathrule.review.item import DEPRECATE, Remedy, ReviewItem, revising, setting


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    entries = [entry for entry in inspection.about_this_repository if not _keeps_files_away(entry)]
    scopes = {scope for entry in entries for scope in entry.paths} - {WHOLE_REPOSITORY}
    deleted_files, ignores_case = inspection.deleted_files, inspection.cache.ignores_case
    gone = {
        scope: files for scope in scopes if (files := _gone_files(deleted_files, fold(scope, ignores_case)))
    }
    explained = deleted_files.explain([(_fixed_start(scope), files) for scope, files in gone.items()])
    fates = dict(zip(gone, explained, strict=True))
    for entry in entries:
        for scope in entry.paths:
            fate = fates.get(scope)
            if fate and (fate.moved_to or fate.scattered_to or not _guards_absent_files(entry)):
                yield _item(entry, scope, fate)


def _keeps_files_away(rule: CachedRecord) -> bool:
    """Whether a rule only forbids creating files, so that an empty scope is its aim."""
    return rule.triggers == {CREATE}


def _guards_absent_files(rule: CachedRecord) -> bool:
    """Whether a rule forbids creating or reading a file, which matters also once git has none."""
    return not rule.path_triggers.isdisjoint((CREATE, READ))


def _gone_files(deleted_files: DeletedFiles, scope: str) -> list[str]:
    patterns = translate(scope)
    gone = [file for pattern in patterns for file in deleted_files.gone.matching(pattern)]
    return [] if gone and any(any(deleted_files.present.matching(pattern)) for pattern in patterns) else gone


def _fixed_start(scope: str) -> str:
    """The file or folder that the scope stays within."""
    levels = zip(*map(literal_prefix, translate(scope)), strict=False)
    return "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _item(entry: CachedRecord, scope: str, fate: Fate) -> ReviewItem:
    start, others = _fixed_start(scope), tuple(path for path in entry.paths if path != scope)
    apply: Remedy | None
    if fate.moved_to and (new := _moved(scope, start, fate.moved_to)) != scope:
        fix, apply = f"Change the scope to {new}.", revising(partial(_followed, scope, fate.moved_to))
    elif fate.scattered_to or _guards_absent_files(entry):
        fix, apply = "Give it the new paths.", None
    elif others:
        fix, apply = f"Take {scope} out of the scope.", setting(paths=others)
    else:
        fix, apply = "Deprecate the record.", DEPRECATE
    evidence = f"Its scope {scope} matches no file any more: {fate}."
    return ReviewItem("scope-gone", (entry,), (scope, fate.moved_to), evidence, fix, apply)


def _followed(scope: str, new: str, record: Record) -> Record:
    """The record with a scope moved to its new place, along with its exclusions and examples."""
    old = _fixed_start(scope)
    return replace(
        record,
        paths=tuple(_moved(path, old, new) if path == scope else path for path in record.paths),
        exclude=tuple(_moved(path, old, new) for path in record.exclude),
        examples=tuple(_moved_example(example, record, old, new) for example in record.examples),
    )


def _moved_example(example: Example, rule: Record, old: str, new: str) -> Example:
    # In `make gen`, which a check names, `gen` is no path.
    named = {
        word
        for check in rule.checks
        for text in (check.main_text, *check.exempt_commands)
        for word in text.split()
    }
    ending = "/" if old in named else r"(?![\w.-])"
    command = re.sub(
        rf"(?<![\w./-])(\./)?{re.escape(old)}(?={ending})",
        lambda found: (found[1] or "") + new,
        example.command,
    )
    return replace(example, path=_moved(example.path.removeprefix("./"), old, new), command=command)


def _moved(scope: str, old: str, new: str) -> str:
    return new + scope[len(old) :] if f"{scope}/".startswith(f"{old}/") else scope
