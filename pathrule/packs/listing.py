"""The packs of a repository, and those that are built in. No pack's source is reached."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.packs.contents import fetch
from pathrule.packs.manifest import Manifest, Manifests
from pathrule.packs.plan import TeamRecords
from pathrule.packs.report import BuiltInPack, InstalledPack, PackList
from pathrule.packs.source import PackSource, built_in_names
from pathrule.workspace import Workspace


def list_packs(workspace: Workspace) -> PackList:
    packs = [fetch(PackSource(kind="builtin", location=name), workspace.root) for name in built_in_names()]
    built_in = [BuiltInPack(name=pack.name, description=pack.description) for pack in packs]
    result = PackList(installed=[], built_in=built_in, notices=[])
    manifests, here = Manifests(workspace.root), TeamRecords(workspace)
    for name in manifests.names():
        try:
            result.installed.append(_installed(name, manifests.load(name), here))
        except UserError as error:
            result.notices.append(str(error))
    return result


def _installed(name: str, manifest: Manifest, here: TeamRecords) -> InstalledPack:
    copies = manifest.records.values()
    present = [copy for copy in copies if here.file(copy.id)]
    return InstalledPack(
        name=name,
        source=manifest.source,
        under=manifest.under,
        records=[copy.id for copy in present],
        edited=[copy.id for copy in present if here.is_edited(copy)],
        missing=[copy.id for copy in copies if not here.file(copy.id)],
        conflicts=[copy.id for copy in present if copy.in_conflict],
    )
