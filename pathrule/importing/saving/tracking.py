"""The fingerprints by which a later import tells a change in a source from an edit to its record.

Each of a record's `sources` that is still followed has them, as they were at the last import: `digest` of
the body, `details` of some other fields, and for a skill `files`. One that is gone has `state: moved`.
"""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from pathrule.importing.drafts import Draft
from pathrule.records.model import Record
from pathrule.records.provenance import details_digest, text_digest
from pathrule.records.reader import tidy_body
from pathrule.records.render import tidy

PARTS = ("digest", "details", "files")
Source = Mapping[str, str]


def fingerprints(record: Record, files: Mapping[str, bytes]) -> dict[str, str]:
    prints = {"digest": text_digest(record.body), "details": details_digest(record)}
    if files:
        # Git may change line endings between one checkout and the next.
        sums = [
            (name, hashlib.sha256(files[name].replace(b"\r\n", b"\n")).hexdigest()) for name in sorted(files)
        ]
        prints["files"] = text_digest(ascii(sums))
    return prints


def fingerprinted(draft: Draft) -> Draft:
    record = tidy(draft.record)
    prints = fingerprints(record, draft.files)
    return replace(
        draft, record=replace(record, sources=tuple({**each, **prints} for each in record.sources))
    )


def followed(record: Record) -> list[Source]:
    return [source for source in record.sources if is_followed(source)]


def is_followed(source: Source) -> bool:
    return "details" in source


def was_moved(record: Record) -> bool:
    """Whether any of its sources is gone."""
    return any(source.get("state") == "moved" for source in record.sources)


def remembered(record: Record) -> Source:
    """The fingerprints of the last import."""
    return next(iter(followed(record)), {})


def differing(one: Source, other: Source) -> set[str]:
    return {part for part in PARTS if one.get(part) != other.get(part)}


def origins(record: Record) -> set[str]:
    """The files that hold a record's text."""
    return {source.get("origin", source["resource"]) for source in followed(record)}


def order_in_sources(pieces: Iterable[Record]) -> dict[str | None, int]:
    """Number from 1, by their digests, the pieces of each file that has several."""
    by_file = defaultdict(list)
    for piece in pieces:
        by_file[piece.sources[0]["resource"]].append(text_digest(tidy_body(piece.body)))
    return {each: n for digests in by_file.values() if digests[1:] for n, each in enumerate(digests, 1)}


def detached(record: Record, gone: Container[str], order: int = 0) -> Record:
    """Return the record without its ties to these sources. `order` keeps its place among their records."""
    leaving = [source for source in followed(record) if source["resource"] in gone]
    facts = {"state": "moved", "order": str(order)} if order else {"state": "moved"}
    moved = {source["resource"]: {"resource": source["resource"], **facts} for source in leaving}
    return replace(
        record, sources=(*(each for each in record.sources if each not in leaving), *moved.values())
    )
