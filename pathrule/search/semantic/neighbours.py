"""Finds the records nearest in meaning to a text, embedding those that are new."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache

from pathrule.base.places import cache_folder, digest
from pathrule.cache.record import CachedRecord
from pathrule.models.model import Unavailable
from pathrule.search.semantic.settings import SemanticSettings
from pathrule.search.semantic.source import EmbeddingSource
from pathrule.search.semantic.vectors import Vectors

Progress = Callable[[int, int], None]
"""Told how many records have been embedded, and of how many."""

MOST_NEIGHBOURS = 20
EMBEDDED_CHARACTERS = 2000
TIMEOUT = 10.0
"""Seconds that one call spends on new records when nobody watches its progress. The next call goes on."""
_BATCH = 32
_SPARE_VECTORS = 1000
"""Versions on other branches are worth keeping, up to a point."""


@dataclass(frozen=True)
class Neighbours:
    numbers: list[int]
    """The nearest first."""
    unread: int
    """How many records there was no time to embed."""


def neighbours(
    settings: SemanticSettings,
    text: str,
    candidates: Sequence[CachedRecord],
    progress: Progress | None = None,
) -> Neighbours:
    """The candidates nearest to the text. Raises `Unavailable`."""
    if not candidates:
        return Neighbours([], 0)
    cache, source = candidates[0].cache, _source(settings)
    (query,) = _embed(source, [text])
    name = f"{cache.workspace_key} {source.name} {len(query)}"
    file = os.path.join(cache_folder(), f"{digest(name)}.vectors")
    try:
        with closing(Vectors(file)) as vectors:
            unread = _catch_up(source, vectors, candidates, len(query), progress)
            near = vectors.similarities(query, {entry.version for entry in candidates})
            if len(vectors) > 2 * cache.record_count + _SPARE_VECTORS:
                vectors.keep_only({entry.version for entry in cache.entries()})
    except sqlite3.OperationalError as error:
        raise Unavailable(f"{file}: {error}") from error
    except sqlite3.DatabaseError as error:
        with suppress(OSError):
            os.remove(file)
        raise Unavailable("the saved vectors were damaged, and the next search makes them anew") from error
    close = [entry for entry in candidates if near.get(entry.version, -1.0) >= settings.min_similarity]
    close.sort(key=lambda entry: -near[entry.version])
    return Neighbours([entry.number for entry in close[:MOST_NEIGHBOURS]], unread)


@lru_cache(maxsize=1)
def _source(settings: SemanticSettings) -> EmbeddingSource:
    if settings.url is not None:
        from pathrule.search.semantic.endpoint import Endpoint

        return Endpoint(str(settings.url), settings.model, settings.api_key_env)
    from pathrule.search.semantic.local import LocalModel

    return LocalModel(settings.model)


def _catch_up(
    source: EmbeddingSource,
    vectors: Vectors,
    entries: Sequence[CachedRecord],
    size: int,
    progress: Progress | None,
) -> int:
    """Embed the versions that have no vector, saving each batch. Returns how many are left."""
    new = list({entry.version: entry for entry in entries if entry.version not in vectors}.values())
    deadline = time.monotonic() + TIMEOUT
    for start in range(0, len(new), _BATCH):
        if progress is None and start and time.monotonic() > deadline:
            return len(new) - start
        batch = new[start : start + _BATCH]
        found = _embed(source, [f"{entry.title}\n{entry.description}\n{entry.body}" for entry in batch])
        if any(len(vector) != size for vector in found):
            raise Unavailable("the model's vectors differ in length")
        vectors.add({entry.version: vector for entry, vector in zip(batch, found, strict=True)})
        if progress:
            progress(start + len(batch), len(new))
    return 0


def _embed(source: EmbeddingSource, texts: list[str]) -> list[list[float]]:
    found = source.embed([text[:EMBEDDED_CHARACTERS].encode("utf-8", "replace").decode() for text in texts])
    if not all(found):
        raise Unavailable("the model gave an empty vector")
    return found
