"""Finds where the team's records have drifted from what their packs last gave. No source is fetched."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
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
        return f"Unless that was meant, run `{_take_command(self.pack, self.id)}`"


class LooseEnd(NamedTuple):
    """What keeps a pack's changes from arriving: a manifest that cannot be read, or a conflict."""

    message: str
    remedy: str
    is_fault: bool


class Drift(NamedTuple):
    loose_ends: list[LooseEnd]
    weakened: list[WeakenedRule]


def find_drift(workspace: Workspace) -> Drift:
    """Compare each pack's copies with its manifest."""
    drift, manifests = Drift([], []), Manifests(workspace.root)
    if not (names := manifests.names()):
        return drift
    team = TeamRecords(workspace)
    for name in names:
        try:
            copies = manifests.load(name).records.values()
        except UserError as error:
            message = f"the pack {name} cannot be updated, and a weakened rule of it would go unnoticed"
            drift.loose_ends.append(LooseEnd(message, str(error), is_fault=True))
        else:
            drift.loose_ends.extend(_conflicts(name, copies, team))
            drift.weakened.extend(_weakened_rules(name, copies, team))
    return drift


def _conflicts(pack: str, copies: Iterable[Copy], team: TeamRecords) -> Iterator[LooseEnd]:
    for copy in copies:
        if copy.in_conflict and team.file(copy.id):
            take = _take_command(pack, copy.id)
            yield LooseEnd(
                f"the pack {pack} has a change to {copy.id} that conflicts with yours, and is not in force",
                f"Run `{take}` for the pack's version, or give `--keep` instead for yours",
                is_fault=False,
            )


def _weakened_rules(pack: str, copies: Iterable[Copy], team: TeamRecords) -> Iterator[WeakenedRule]:
    """Yield the enforced rules that are weaker here. What does not load is left out."""
    with suppress(UserError):
        for copy in copies:
            given, file = _as_given(copy), team.file(copy.id)
            here = load_record(file)[0] if given and file else None
            if given and (here or not file) and (reason := weakens(given, here)):
                yield WeakenedRule(pack, copy.id, reason, here)


def _take_command(pack: str, record_id: str) -> str:
    return shlex.join(["pathrule", "pack", "update", pack, "--take", record_id])


def _as_given(copy: Copy) -> Record | None:
    """Return the rule as the pack last gave it; None for another type."""
    if copy.base.get("type") != "rule":
        return None
    values = {key: copy.base[key] for key in FIELDS if key in copy.base}
    return record_from(values, "", RecordFile("", copy.id, "rule", "team"))[0]
