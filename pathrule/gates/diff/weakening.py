"""Finds the enforced rules that a diff itself weakens."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator

from pathrule.base.places import STORE
from pathrule.gates.diff.revisions import Comparison, Side
from pathrule.gates.results import ReportedViolation
from pathrule.records.layout import FOLDERS
from pathrule.records.model import Record
from pathrule.records.reader import parse_record
from pathrule.records.strength import weakens
from pathrule.records.tracked import record_file_at

_SKILLS = f"{STORE}/{FOLDERS['skill']}/"

Route = tuple[str, ...]
"""The links that lead to a file, if any do, and then the file."""


def weakened_rules(comparison: Comparison) -> Iterator[tuple[Record, ReportedViolation]]:
    """Each such rule as it was, with the violation. A rule that was only renamed is not weakened."""
    changed = set(comparison.paths)
    old = _changed_records(comparison.old, changed) if changed else {}
    new = _changed_records(comparison.new, changed) if old else {}
    for path, rule in old.items():
        reason = weakens(rule, new.get(path))
        if reason and all(weakens(rule, other) for other in new.values()):
            facts = {name: getattr(rule, name) for name in ("title", "body", "enforcement")}
            message = f"this change {reason}, which breaks rule {rule.id}"
            yield (
                rule,
                ReportedViolation(
                    rule=rule.id, check="weakened", path=path, line=None, message=message, **facts
                ),
            )


def _changed_records(side: Side, changed: set[str]) -> dict[str, Record]:
    """The changed records, by their path in the store. A file among the memories may be a rule too."""
    files = [
        (file, route[-1])
        for path, route in _routes(side)
        if not changed.isdisjoint(route) and (file := record_file_at(path))
    ]
    contents = side.contents([real for _, real in files])
    parsed = ((file.path, parse_record(contents[real], file)[0]) for file, real in files if real in contents)
    return {path: record for path, record in parsed if record}


def _routes(side: Side) -> Iterator[tuple[str, Route]]:
    """Each file of the store but the skills. A link's target is entered once, which ends loops."""
    waiting: list[tuple[str, str, Route]] = [(STORE, STORE, ())]
    entered = {STORE}
    while waiting:
        place, real, links = waiting.pop()
        files = side.files_at(real)
        held = side.contents([file for file, is_link in files.items() if is_link])
        for file in files:
            path, route = place + file.removeprefix(real), (*links, file)
            if path.lower().startswith(_SKILLS):
                continue
            if file not in held:
                yield path, route
            elif (target := _target(file, held[file])) and target not in entered:
                entered.add(target)
                waiting.append((path, target, route))


def _target(link: str, content: bytes) -> str:
    """Where a link leads, from the root; "" if that is not within the work tree."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(content)))
    return "" if target.split("/")[0] in ("", ".", "..") or "\0" in target else target
