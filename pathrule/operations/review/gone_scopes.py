"""A scope that once matched files, and matches none now. One that never did may be meant for the future."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from pathrule.operations.review.concern import Concern, changing
from pathrule.operations.review.departures import Departure, Departures
from pathrule.operations.review.inspection import Inspection
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.runtime.cache import fold
from pathrule.runtime.entry import Entry
from pathrule.runtime.globs import literal_prefix, translate


def find(inspection: Inspection) -> Iterator[Concern]:
    entries = [entry for entry in inspection.about_this_repository if not _keeps_files_away(entry)]
    scopes = {scope for entry in entries for scope in entry.paths} - {WHOLE_REPOSITORY}
    departures, ignores_case = inspection.departures, inspection.cache.ignores_case
    gone = {scope: files for scope in scopes if (files := _gone_files(departures, fold(scope, ignores_case)))}
    explained = departures.explain([(_fixed_start(scope), files) for scope, files in gone.items()])
    fates = dict(zip(gone, explained, strict=True))
    for entry in entries:
        for scope in entry.paths:
            if departure := fates.get(scope):
                yield _concern(entry, scope, departure)


def _keeps_files_away(rule: Entry) -> bool:
    """An empty scope is the very aim of a rule that only forbids creating files there."""
    return bool(rule.checks) and all(check.get("operations") == ("create",) for check in rule.checks)


def _gone_files(departures: Departures, scope: str) -> list[str]:
    patterns = translate(scope)
    if any(any(departures.present.matching(pattern)) for pattern in patterns):
        return []
    return [file for pattern in patterns for file in departures.gone.matching(pattern)]


def _fixed_start(scope: str) -> str:
    """The file or folder that the scope stays within."""
    levels = zip(*map(literal_prefix, translate(scope)), strict=False)
    return "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _concern(entry: Entry, scope: str, departure: Departure) -> Concern:
    start, others = _fixed_start(scope), [path for path in entry.paths if path != scope]
    if departure.moved_to and (new := _moved(scope, start, departure.moved_to)) != scope:
        fix = f"Change the scope to {new}."
        apply = changing(
            paths=[new if path == scope else path for path in entry.paths],
            exclude=[_moved(path, start, departure.moved_to) for path in entry.exclude],
        )
    elif departure.scattered_to:
        fix, apply = f"Give it the new paths: `pathrule edit {entry.id} --path PATH`.", None
    elif others:
        fix, apply = f"Take {scope} out of the scope.", changing(paths=others)
    else:
        fix, apply = "Deprecate the record.", changing(status="deprecated")
    evidence = f"Its scope {scope} matches no file any more: {departure}."
    return Concern("scope-gone", (entry,), (scope, departure.moved_to), evidence, fix, apply)


def _moved(scope: str, old: str, new: str) -> str:
    return new + scope[len(old) :] if f"{scope}/".startswith(f"{old}/") else scope
