"""Finds what keeps a pack's changes from arriving here. No source is fetched."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from pathrule.base.errors import UserError
from pathrule.packs.manifest import Manifests
from pathrule.packs.plan import TeamRecords
from pathrule.workspace import Workspace


class LooseEnd(NamedTuple):
    message: str
    remedy: str
    is_fault: bool


def loose_ends(workspace: Workspace) -> Iterator[LooseEnd]:
    """Yield each manifest that cannot be read, and each conflict that an update left."""
    manifests = Manifests(workspace.root)
    if not (names := manifests.names()):
        return
    team = TeamRecords(workspace)
    for name in names:
        try:
            copies = manifests.load(name).records.values()
        except UserError as error:
            message = f"the pack {name} cannot be updated, and a weakened rule of it would go unnoticed"
            yield LooseEnd(message, str(error), is_fault=True)
            continue
        for copy in (copy for copy in copies if copy.in_conflict and team.file(copy.id)):
            update = shlex.join(["pathrule", "pack", "update", name, "--take", copy.id])
            yield LooseEnd(
                f"the pack {name} has a change to {copy.id} that conflicts with yours, and is not in force",
                f"Run `{update}` for the pack's version, or give `--keep` instead for yours",
                is_fault=False,
            )
