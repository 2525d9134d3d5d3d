"""A link to an id or a title that no record has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pathrule.cache.record import CachedRecord
from pathrule.records.model import Record
from pathrule.records.names import id_key
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem, revising

# A record that was superseded may be removed later, and one that was contradicted is well rid of.
_MAY_DANGLE = ("supersedes", "contradicts")
_CODE_OR_LINK = re.compile(
    r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`"
    r"|(?<![\w\]=])\[\[(?P<target>\w[\w. -]{0,199})(?:\|(?P<label>[^\[\]\n]*))?\]\](?!\()"
)


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    links = [link for link in inspection.links if link[0].in_force and link[1] not in _MAY_DANGLE]
    # A record that does not load is still there to be linked to.
    files = inspection.workspace.files() if links else []
    everyone = {id_key(file.id) for file in files}
    team = {id_key(file.id) for file in files if file.layer == "team"}
    for entry, relation, target, meant in links:
        if meant in (team if entry.layer == "team" else everyone):
            continue
        if relation != "mentions" or _is_meant_as_a_link(entry, target):
            cause = "teammates do not have" if meant in everyone else "does not exist"
            evidence = f"It links to {target}, which {cause}."
            apply = revising(partial(_without_link, target))
            yield ReviewItem("broken-link", (entry,), (target,), evidence, "Remove the link.", apply)


def _is_meant_as_a_link(entry: CachedRecord, target: str) -> bool:
    """Whether `[[target]]` in a body is a link. In an imported instruction file it never is."""
    return not entry.copied_from and _unlinked(entry.body, target) != entry.body


def _unlinked(body: str, target: str) -> str:
    """The body with the link as plain words. In code, `[[x]]` is a shell test or a TOML table, and stays."""

    def plain(found: re.Match[str]) -> str:
        is_it = found["target"] and id_key(found["target"].strip()) == target
        return found["label"] or found["target"] if is_it else found[0]

    return _CODE_OR_LINK.sub(plain, body)


def _without_link(target: str, record: Record) -> Record:
    links = {
        name: tuple(each for each in ids if id_key(each) != target) for name, ids in record.links.items()
    }
    return replace(record, links=links, body=_unlinked(record.body, target))
