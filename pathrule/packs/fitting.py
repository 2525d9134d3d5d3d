"""Fits a pack's record into a repository: under a path, and with the ids that the records have there."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from pathrule.base.globs import anchored
from pathrule.records.extra import extra_in
from pathrule.records.links import relink
from pathrule.records.model import WHOLE_REPOSITORY, Bundle, Example, ExampleStep, Record
from pathrule.records.render import render, tidy
from pathrule.records.round_trip import encoded

_Call = TypeVar("_Call", Example, ExampleStep)


def fitted(bundle: Bundle, under: str, ids: Mapping[str, str]) -> Bundle:
    """The record as it will read back once it is saved here.

    `ids` maps each id of the pack to the one it has here.
    """
    record = bundle.record
    renamed = {old: new for old, new in ids.items() if old != new}
    record = replace(
        record,
        id=ids[record.id],
        body=relink(record.body, renamed.get),
        description=record.description or (record.title if record.type == "skill" else ""),
        enforcement=record.enforcement if record.checks else "advisory",
        links={
            name: tuple(ids.get(each, each) for each in targets) for name, targets in record.links.items()
        },
        # A pack has no say over the repository's own records.
        supersedes=tuple(ids[each] for each in record.supersedes if each in ids),
        # With a digest, it would pass for a copy of this repository's file of that name.
        sources=tuple(source for source in record.sources if "digest" not in source),
    )
    record = tidy(record if under == WHOLE_REPOSITORY else _rooted(record, under))
    return replace(bundle, record=record, extra=extra_in(encoded(render(record, bundle.extra)), record.id))


def _rooted(record: Record, under: str) -> Record:
    return replace(
        record,
        paths=tuple(f"{under}/{each}" for scope in record.paths for each in anchored(scope)),
        exclude=tuple(f"{under}/{each}" for scope in record.exclude for each in anchored(scope)),
        checks=tuple(check.below(under) for check in record.checks),
        examples=tuple(
            replace(_call(example, under), steps=tuple(_call(step, under) for step in example.steps))
            for example in record.examples
        ),
    )


def _call(example: _Call, under: str) -> _Call:
    if example.command:
        return replace(example, command=f"cd {shlex.quote(under)}; {example.command}")
    return replace(example, path=f"{under}/{example.path}") if example.path else example
