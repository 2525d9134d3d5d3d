"""Finds the enforced rules of packs that are weaker here than the pack last gave them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pathrule.base.errors import UserError
from pathrule.packs.manifest import Copy, Manifests
from pathrule.packs.plan import TeamRecords
from pathrule.records.layout import RecordFile
from pathrule.records.model import Record
from pathrule.records.portable import FIELDS, record_from
from pathrule.records.reader import load_record
from pathrule.records.strength import weakens
from pathrule.workspace import Workspace


class WeakenedRule(NamedTuple):
    pack: str
    id: str
    reason: str
    here: Record | None
    """None if the team's records no longer have it."""

    def __str__(self) -> str:
        return f"rule {self.id} is weaker than in the pack {self.pack}: a change here {self.reason}"

    @property
    def remedy(self) -> str:
        take = shlex.join(["pathrule", "pack", "update", self.pack, "--take", self.id])
        return f"Unless that was meant, run `{take}`"


def weakened_rules(workspace: Workspace) -> Iterator[WeakenedRule]:
    """Compare each copy with its manifest. No source is fetched, and what does not load is left out."""
    manifests = Manifests(workspace.root)
    if not (names := manifests.names()):
        return
    team = TeamRecords(workspace)
    for name in names:
        with suppress(UserError):
            for copy in manifests.load(name).records.values():
                given, file = _as_given(copy), team.file(copy.id)
                here = load_record(file)[0] if given and file else None
                if given and (here or not file) and (reason := weakens(given, here)):
                    yield WeakenedRule(name, copy.id, reason, here)


def _as_given(copy: Copy) -> Record | None:
    """Return the rule as the pack last gave it; None for another type."""
    if copy.base.get("type") != "rule":
        return None
    values = {key: copy.base[key] for key in FIELDS if key in copy.base}
    return record_from(values, "", RecordFile("", copy.id, "rule", "team"))[0]
