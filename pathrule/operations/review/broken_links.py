"""A link to an id that no record has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from pathrule.operations.lookup import find_record
from pathrule.operations.record_views import WriteResult
from pathrule.operations.review.concern import Concern, change, layer_of
from pathrule.operations.review.inspection import Inspection
from pathrule.operations.workspace import Workspace
from pathrule.records.names import id_key
from pathrule.runtime.entry import Entry

# A record that was superseded may be removed later, and one that was contradicted is well rid of.
_MAY_DANGLE = ("supersedes", "contradicts")
_CODE_OR_LINK = re.compile(
    r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`"
    r"|(?<![\w\]=])\[\[(?P<target>\w[\w. -]{0,199})(?:\|(?P<label>[^\[\]\n]*))?\]\](?!\()"
)


def find(inspection: Inspection) -> Iterator[Concern]:
    # A record that does not load is still there to be linked to.
    files = [file for file in inspection.workspace.store.files() if file.layer in inspection.workspace.layers]
    everyone = {id_key(file.id) for file in files}
    team = {id_key(file.id) for file in files if file.layer == "team"}
    for entry, relation, target in inspection.links:
        if (
            not entry.in_force
            or relation in _MAY_DANGLE
            or target in (team if entry.layer == "team" else everyone)
        ):
            continue
        if relation != "mentions" or _is_meant_as_a_link(entry, target):
            cause = "teammates do not have" if target in everyone else "does not exist"
            evidence, apply = f"It links to {target}, which {cause}.", partial(_unlink, target)
            yield Concern("broken-link", (entry,), (target,), evidence, "Remove the link.", apply)


def _is_meant_as_a_link(entry: Entry, target: str) -> bool:
    """Whoever wrote an imported instruction file knew no ids."""
    return not entry.copied_from and _unlinked(entry.body, target) != entry.body


def _unlinked(body: str, target: str) -> str:
    """With the link as plain words. In code, `[[x]]` is a shell test or a TOML table, and no link."""

    def plain(found: re.Match[str]) -> str:
        is_it = found["target"] and id_key(found["target"].strip()) == target
        return found["label"] or found["target"] if is_it else found[0]

    return _CODE_OR_LINK.sub(plain, body)


def _unlink(target: str, workspace: Workspace, entries: tuple[Entry, ...]) -> list[WriteResult]:
    (entry,) = entries
    record = find_record(workspace, entry.id, layer_of(entry))
    links = {name: [each for each in ids if id_key(each) != target] for name, ids in record.links.items()}
    return [change(workspace, entry, links=links, body=_unlinked(record.body, target))]
