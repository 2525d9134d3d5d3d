"""Finds records by their words and, where the user has set that up, by meaning."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.base.globs import translate
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.models.model import Unavailable
from pathrule.operations.reading import numbers_in_scope
from pathrule.records.model import Layer
from pathrule.records.scopes import is_pattern
from pathrule.search.filters import Filters
from pathrule.search.hits import Hit
from pathrule.search.matches import MOST_QUERY_WORDS, rank_query, snippet
from pathrule.search.passages import passages_of
from pathrule.search.query import Query
from pathrule.search.semantic.fusion import fuse, fuse_hits
from pathrule.search.semantic.neighbours import EMBEDDED_CHARACTERS, Progress, neighbours
from pathrule.search.semantic.settings import read_settings
from pathrule.search.terms import split_words
from pathrule.workspace import ALL_LAYERS, Workspace

DEFAULT_LIMIT = 10
MAX_LIMIT = 100
MAX_QUERY_CHARACTERS = 100_000
_MOST_OUTDATED = 3


class FoundRecord(BaseModel):
    id: str
    type: str
    title: str
    status: str
    layer: str
    paths: list[str]
    snippet: str
    superseded_by: list[str]


class SearchResult(BaseModel):
    records: list[FoundRecord]
    """Best first."""
    next_offset: int | None
    """Where the next page starts; None on the last."""
    by_meaning: bool
    notices: list[str]
    """What the reader should know of this search, such as why it fell back to words."""


def search(
    workspace: Workspace,
    query: str,
    *,
    types: Sequence[str] = (),
    path: str | None = None,
    tags: Sequence[str] = (),
    statuses: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    offset: int = 0,
    progress: Progress | None = None,
) -> SearchResult:
    """One page of matches. The query is plain words: no character in it is an operator.

    `Filters` describes the filters. With `progress`, every new record is embedded, however long it takes.
    """
    _check(query, limit, offset)
    filters, cache = Filters(types, tags, statuses, workspace.layers), workspace.cache()
    if path:
        filters = _confined(filters, cache, workspace.scope(path))
    candidates = filters.candidates(cache)
    matches = rank_query(cache.db, query)
    ranked = sorted(sorted(candidates & matches.scores.keys()), key=matches.scores.__getitem__, reverse=True)
    near, notice = _nearest(cache, query, filters, progress)
    if near:
        ranked = list(fuse(ranked, near))
    named = [entry.number for entry in cache.by_id(query.strip()) if entry.number in candidates]
    page = list(islice(filters.entries(cache, dict.fromkeys(named + ranked)), offset, offset + limit + 1))
    notices = [notice]
    if len(split_words(query)) > MOST_QUERY_WORDS:
        notices.append(f"Only the first {MOST_QUERY_WORDS} words were looked for.")
    if not offset:
        rival = matches.scores.get(page[0].number, 0.0) if page else 0.0
        outdated = _outdated(cache, query, matches.scores, filters, rival)
        notices += _replacements([*outdated, *page[:limit]], filters)
    if not page and not offset:
        if not matches.terms:
            notices.append('Punctuation, single letters and words such as "the" are not looked for.')
        notices.append(_other_statuses(cache, matches.scores, filters))
    return SearchResult(
        records=[_found(entry, matches.terms, filters) for entry in page[:limit]],
        next_offset=offset + limit if len(page) > limit else None,
        by_meaning=near is not None,
        notices=list(filter(None, notices)),
    )


def with_meaning(
    cache: Cache, prompt: str, hits: Sequence[Hit], layers: Sequence[Layer] = ALL_LAYERS
) -> tuple[list[Hit], str]:
    """A prompt's hits by words, fused with meaning if that is set up, and a notice that is usually empty."""
    typed, _ = passages_of(prompt)
    telling = [words for words in typed if Query(words).subjects]
    if not telling:
        return list(hits), ""
    text = prompt if len(prompt) <= EMBEDDED_CHARACTERS else "\n".join(map(" ".join, telling))
    near, notice = _nearest(cache, text, Filters(layers=layers), None)
    return fuse_hits(hits, near) if near else list(hits), notice


def _check(query: str, limit: int, offset: int) -> None:
    if not query.strip():
        raise UserError("the query is empty; give a few words to look for")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise UserError(f"the query has over {MAX_QUERY_CHARACTERS:,} characters; give a few words of it")
    if not 1 <= limit <= MAX_LIMIT:
        raise UserError(f"the limit must be from 1 to {MAX_LIMIT}")
    if not 0 <= offset < 2**31:
        raise UserError("the offset must be 0, or the `next_offset` of an earlier page")


def _confined(filters: Filters, cache: Cache, scope: str) -> Filters:
    """Add a path to the filters, or a pattern, which means what it does in a list. `src/**` is `src`."""
    if is_pattern(scope):
        return replace(filters, among=numbers_in_scope(cache, scope))
    return replace(filters, path="/".join(translate(scope)[0]))


def _nearest(
    cache: Cache, text: str, filters: Filters, progress: Progress | None
) -> tuple[list[int] | None, str]:
    """The numbers of the records nearest in meaning (None if meaning was not used), and a notice."""
    try:
        if (settings := read_settings()) is None:
            return None, ""
        entries = list(filters.entries(cache, sorted(filters.candidates(cache))))
        found = neighbours(settings, text, entries, progress)
    except Unavailable as error:
        return None, f"Matched by words only, since search by meaning failed: {error}."
    waiting = (
        f"{found.unread} records are not embedded yet, and matched by words only. The next search goes on."
    )
    return found.numbers, waiting if found.unread else ""


def _other_statuses(cache: Cache, matching: Iterable[int], filters: Filters) -> str:
    for status in ("draft", "deprecated"):
        other = replace(filters, statuses=[status])
        if any(other.entries(cache, other.candidates(cache).intersection(matching))):
            return f"Records with the status {status} match; ask for that status to see them."
    return ""


def _outdated(
    cache: Cache, query: str, scores: Mapping[int, float], filters: Filters, rival: float
) -> list[CachedRecord]:
    """The deprecated records that the query names, or that match it at least as well as the best result."""
    other = replace(filters, statuses=["deprecated"])
    candidates = other.candidates(cache)
    named = [entry.number for entry in cache.by_id(query.strip()) if entry.number in candidates]
    matching = [number for number in sorted(candidates & scores.keys()) if scores[number] >= rival]
    matching.sort(key=scores.__getitem__, reverse=True)
    return list(islice(other.entries(cache, named + matching), _MOST_OUTDATED))


def _replacements(entries: Iterable[CachedRecord], filters: Filters) -> list[str]:
    notices = (
        f"{entry.id} was replaced by {other.id}{other.written_on and f' on {other.written_on}'}."
        for entry in entries
        if entry.status == "deprecated"
        for other in _successors(entry, filters)
    )
    return list(dict.fromkeys(notices))


def _successors(entry: CachedRecord, filters: Filters) -> list[CachedRecord]:
    """The records that supersede this one. A draft replaces nothing until it is approved."""
    return [
        other
        for relation, other in entry.cache.linking_to(entry.id)
        if relation == "supersedes" and other.layer in filters.layers and other.status != "draft"
    ]


def _found(entry: CachedRecord, terms: set[str], filters: Filters) -> FoundRecord:
    return FoundRecord(
        id=entry.id,
        type=entry.type,
        title=entry.title,
        status=entry.status,
        layer=entry.layer,
        paths=list(entry.paths),
        snippet=snippet(f"{entry.description}\n{entry.body}", terms),
        superseded_by=[other.id for other in _successors(entry, filters)],
    )
