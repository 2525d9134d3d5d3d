"""Narrows a search to some of the records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import get_args

from pathrule.base.errors import UserError
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.records.model import Layer, RecordType, Status
from pathrule.search.postings import records_with

_TYPES, _STATUSES = get_args(RecordType), get_args(Status)
_ABOVE_OR_BELOW = """
    SELECT number FROM scopes WHERE prefix = '' OR instr(?1, prefix || '/') = 1 OR instr(prefix, ?1) = 1
"""


@dataclass(frozen=True)
class Filters:
    """A record needs every tag, and one of the types, statuses and layers where any are given.

    Without statuses it must be stable; `all` stands for every status.
    With a `path`, which is from the root, its scope must hold that path or something below it.
    """

    types: Sequence[str] = ()
    tags: Sequence[str] = ()
    statuses: Sequence[str] = ()
    layers: Sequence[Layer] = ()
    path: str | None = None
    among: Set[int] | None = None
    """The numbers of the only records that may pass."""

    def __post_init__(self) -> None:
        for name, given, known in (
            ("type", self.types, _TYPES),
            ("status", self.statuses, (*_STATUSES, "all")),
        ):
            if unknown := [value for value in given if value not in known]:
                raise UserError(
                    f"{unknown[0][:40]!r} is not a {name}; use {', '.join(known[:-1])} or {known[-1]}"
                )

    def candidates(self, cache: Cache) -> set[int]:
        """The numbers of the records that may pass, found without reading any of them."""
        statuses = _STATUSES if "all" in self.statuses else self.statuses
        numbers = records_with(cache.db, "status", statuses or ["stable"])
        tags = [("tag", [tag]) for tag in self.tags]
        for facet, values in [("type", self.types), ("layer", self.layers), *tags]:
            if values:
                numbers &= records_with(cache.db, facet, values)
        if self.path:
            path = "/".join(cache.parts(self.path))
            numbers &= {number for (number,) in cache.rows(_ABOVE_OR_BELOW, [f"{path}/"])}
        return numbers if self.among is None else numbers.intersection(self.among)

    def entries(self, cache: Cache, candidates: Iterable[int]) -> Iterator[CachedRecord]:
        """Those candidates that do pass, in order. Each is read only when it is asked for."""
        parts = cache.parts(self.path or "")
        for number in candidates:
            for entry in cache.by_number([number]):
                if self.path is None or entry.reaches_below(parts):
                    yield entry
