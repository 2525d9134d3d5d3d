"""What findings about two records share: whether both reach an agent, and superseding one of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from pathrule.base.errors import UserError
from pathrule.base.globs import Parts, literal_prefix
from pathrule.cache.record import CachedRecord
from pathrule.operations.record_views import WriteResult
from pathrule.records.model import Record
from pathrule.records.names import id_key
from pathrule.records.scopes import is_within, overlap, patterns_of
from pathrule.review.item import DEPRECATE, ReviewItem, change, wording_of
from pathrule.review.results import Kind
from pathrule.workspace import Workspace

_MOST_TRIED = 50


def meet(one: CachedRecord, other: CachedRecord) -> bool:
    """Whether an agent may get both. A record without a path may be shown anywhere."""
    if not (one.paths and other.paths):
        return True
    if not overlap(one.patterns, other.patterns):
        return False
    return not (_excludes(one, other) or _excludes(other, one))


def _excludes(one: CachedRecord, other: CachedRecord) -> bool:
    return bool(one.exclude) and all(is_within(path, one.exclude) for path in other.paths)


def meeting_pairs(entries: Sequence[CachedRecord]) -> Iterator[tuple[CachedRecord, CachedRecord]]:
    """Pair each record with one other whose scope starts at or above its own and meets it.

    Only a few are tried for each, so the time stays linear.
    """
    at: dict[Parts, list[CachedRecord]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: min(map(len, _starts(entry)))):
        for start in _starts(entry):
            above = (other for depth in range(len(start), -1, -1) for other in at[start[:depth]])
            others = (other for other in islice(above, _MOST_TRIED) if other is not entry)
            if other := next((other for other in others if meet(entry, other)), None):
                yield other, entry
            at[start].append(entry)


def _starts(entry: CachedRecord) -> list[Parts]:
    return sorted(set(map(literal_prefix, entry.patterns))) or [()]


def about_two(kind: Kind, pair: Iterable[CachedRecord], evidence: str) -> ReviewItem:
    """A finding about two records, which proposes the one to keep.

    That is the team's, the enforced or the later one. Where all is equal, the first.
    """
    keeper, other = sorted(pair, key=_precedence, reverse=True)
    facts = tuple(sorted(map(wording_of, (keeper, other))))
    item = ReviewItem(kind, (keeper, other), facts, evidence, "Edit or deprecate one of them.")
    if _reaches_further(other, keeper) or id_key(keeper.id) == id_key(other.id):
        return item
    widens = kind == "duplicate"
    if widens and _leaves_a_gap(keeper, other):
        return item
    more = f", and give {keeper.id} its paths too" if widens and _paths_gained(keeper, other) else ""
    fix = f"Supersede {other.id} with {keeper.id}{more}."
    return replace(item, fix=fix, apply=partial(_supersede, widens))


def _precedence(entry: CachedRecord) -> tuple[object, ...]:
    return (
        entry.layer == "team",
        entry.layer == "global",
        entry.binding,
        bool(entry.checks),
        entry.type == "rule",
        entry.written_on,
    )


def _reaches_further(entry: CachedRecord, other: CachedRecord) -> bool:
    """Whether people or repositories have it that lack the other."""
    return entry.layer not in (other.layer, "personal")


def _paths_gained(keeper: CachedRecord, other: CachedRecord) -> list[str]:
    """The paths that the keeper takes over. Checks are never spread, nor one's own paths shared."""
    if keeper.checks or keeper.layer != other.layer:
        return []
    return [path for path in other.paths if not is_within(path, keeper.paths)]


def _leaves_a_gap(keeper: CachedRecord, other: CachedRecord) -> bool:
    """Whether some path of the other would be left without either."""
    paths = [*keeper.paths, *_paths_gained(keeper, other)]
    holes = patterns_of(path for path in keeper.exclude if not is_within(path, other.exclude))
    return overlap(holes, patterns_of(other.paths)) or not all(is_within(path, paths) for path in other.paths)


def _supersede(widens: bool, workspace: Workspace, entries: tuple[CachedRecord, ...]) -> list[WriteResult]:
    keeper, other = entries
    if _reaches_further(other, keeper):
        raise UserError(
            f"a {keeper.layer} record cannot replace {other.id}, a {other.layer} one; edit either"
        )
    if widens and _leaves_a_gap(keeper, other):
        raise UserError(f"{keeper.id} would not cover all the paths of {other.id}; edit either")
    gained = _paths_gained(keeper, other) if widens else []

    def succeeding(record: Record) -> Record:
        return replace(record, supersedes=(*record.supersedes, other.id), paths=(*record.paths, *gained))

    # A shared file does not name a personal record.
    writes = [change(workspace, keeper, succeeding)] if keeper.layer == other.layer else []
    # A `supersedes` that was already there, typed by hand, deprecates nothing.
    return writes if any(write.superseded for write in writes) else writes + DEPRECATE(workspace, (other,))
