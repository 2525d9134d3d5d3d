"""Finds, for each piece of the sources as they are now, the record that an earlier import made of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pathrule.importing.saving.plan import resources
from pathrule.importing.saving.tracking import followed, origins, remembered, was_moved
from pathrule.records.model import Record
from pathrule.records.provenance import text_digest

_ALIKE = 0.5


def match(pieces: Sequence[Record], records: Sequence[Record]) -> dict[int, Record]:
    """The earlier record of each piece, by the piece's position.

    The surest kind of evidence is used first, and a record is matched at most once.
    """
    pairs: dict[int, Record] = {}
    free = {record.file: record for record in records}
    for keys in (_text_in_place, _text, _section, _origin):
        index = defaultdict(list)
        for record in free.values():
            for key in keys(record):
                index[key].append(record)
        offers = [
            (record.status != "stable", -likeness, position, record.file)
            for position, piece in enumerate(pieces)
            if position not in pairs
            for key in keys(piece)
            for record in index.get(key, ())
            if _may_become(record, piece, is_same_text=keys is _text_in_place)
            if (likeness := _likeness(piece, record)) >= _ALIKE or keys is not _origin
        ]
        for *_, position, file in sorted(offers):
            if position not in pairs and file in free:
                pairs[position] = free.pop(file)
    return pairs


def _may_become(record: Record, piece: Record, is_same_text: bool) -> bool:
    """Whether a record may take on a piece's text.

    A personal record may have been given to the team, but new personal text never follows it there.
    """
    was_shared = is_same_text and record.layer == "team"
    return (record.type == "skill") == (piece.type == "skill") and (record.layer == piece.layer or was_shared)


def _digests(record: Record) -> set[str]:
    return {text_digest(record.body), remembered(record).get("digest", "")} - {""}


def _text_in_place(record: Record) -> Iterable[object]:
    return [
        (digest, place) for digest in _digests(record) for place in {*origins(record), *resources(record)}
    ]


def _text(record: Record) -> Iterable[object]:
    """Keys that match by text alone, as after a source was renamed. A skill's name counts too."""
    name = record.title if record.type == "skill" else ""
    return [(digest, name) for digest in _digests(record) if followed(record)]


def _section(record: Record) -> Iterable[object]:
    return [(origin, source.get("section")) for origin in _origin(record) for source in followed(record)]


def _origin(record: Record) -> Iterable[object]:
    """Keys that match by file. A record that holds the only copy of a moved text has none."""
    return () if was_moved(record) else origins(record)


def _likeness(piece: Record, record: Record) -> float:
    words, others = set(piece.body.split()), set(record.body.split())
    return 2 * len(words & others) / max(len(words) + len(others), 1)
