"""Adds, updates, removes and lists a repository's packs."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.base.globs import expand_braces, has_wildcard
from pathrule.operations.saving import apply_writes, follow_up
from pathrule.packs.fetching.contents import Pack, fetch
from pathrule.packs.fetching.source import PackSource, built_in_names, typed_source
from pathrule.packs.manifest import Manifest, Manifests
from pathrule.packs.plan import PackPlan, TeamRecords
from pathrule.packs.report import BuiltInPack, InstalledPack, PackList, PackReport
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.records.names import slug
from pathrule.records.scopes import normalise_scope
from pathrule.records.store import Write
from pathrule.records.strength import weakens
from pathrule.workspace import Workspace


@dataclass(frozen=True)
class _Change:
    report: PackReport
    writes: list[Write]
    manifest: Manifest | None
    """None once the pack is gone."""


class PackProposal:
    """A change that is worked out and vetted, but not written. No lock is held while a person reads it."""

    def __init__(self, workspace: Workspace, work_out: Callable[[], _Change]) -> None:
        self._workspace, self._work_out = workspace, work_out
        with workspace.store.locked():
            self.report = work_out().report

    def apply(self) -> PackReport:
        if not self.report.changed:
            return self.report.model_copy(update={"dry_run": False})
        with self._workspace.store.locked():
            change = self._work_out()
            if change.report != self.report:
                raise UserError("records changed since the preview, so nothing was written; run it again")
            apply_writes(change.writes)
            # Last, so that running the command again finishes what was cut short.
            Manifests(self._workspace.root).save(change.report.name, change.manifest)
        notices = self.report.notices + follow_up(self._workspace, change.writes)
        return self.report.model_copy(update={"dry_run": False, "notices": notices})


def add(workspace: Workspace, source: PackSource, *, under: str = "", name: str = "") -> PackProposal:
    manifests = Manifests(workspace.root)
    blank = Manifest(
        format=1, source=source, under=_folder(workspace.scope(under) if under else WHOLE_REPOSITORY)
    )
    pack = fetch(source, workspace.root)
    name = name or slug(pack.name)

    def work_out() -> _Change:
        manifests.file(name)
        if name in manifests.names():
            raise UserError(
                f"there is a pack {name} already; use `pathrule pack update`, or give another --name"
            )
        return _follow(PackPlan(workspace, name), blank, pack)

    return PackProposal(workspace, work_out)


def next_source(
    workspace: Workspace, name: str, *, typed: str = "", ref: str = "", sha256: str = ""
) -> PackSource:
    """Where an update would look. This reaches nothing, so that the user can be asked first."""
    old = Manifests(workspace.root).load(name).source
    if typed:
        return typed_source(typed, workspace.cwd, workspace.root, ref=ref, sha256=sha256, folder=old.folder)
    return old.model_copy(
        update={"ref": ref or old.ref, "sha256": sha256.lower() or old.sha256, "commit": ""}
    ).vetted()


def update(
    workspace: Workspace,
    name: str,
    source: PackSource,
    *,
    take: Collection[str] = (),
    keep: Collection[str] = (),
) -> PackProposal:
    """Propose to merge a pack's changes.

    `take` names the records that become the pack's version, and `keep` those that stay as they are.
    """
    manifests = Manifests(workspace.root)
    known = {copy.id for copy in manifests.load(name).records.values()}
    if unknown := {*take, *keep} - known:
        raise UserError(f"{min(unknown)} is no record of the pack {name}; see `pathrule pack list`")
    if both := {*take} & {*keep}:
        raise UserError(f"{min(both)} cannot be both taken and kept; choose one")
    pack = fetch(source, workspace.root)
    return PackProposal(
        workspace, lambda: _follow(PackPlan(workspace, name, take, keep), manifests.load(name), pack)
    )


def remove(workspace: Workspace, name: str) -> PackProposal:
    def work_out() -> _Change:
        manifest, plan = Manifests(workspace.root).load(name), PackPlan(workspace, name)
        plan.remove(manifest)
        return _Change(_report(plan, manifest, [], changed=True), plan.writes, None)

    return PackProposal(workspace, work_out)


def _follow(plan: PackPlan, old: Manifest, pack: Pack) -> _Change:
    _folder(old.under)
    plan.follow(old, pack)
    new = old.model_copy(update={"source": pack.source, "records": plan.copies})
    ids = {bundle.record.id for bundle in pack.bundles}
    notes = pack.notes + [
        f"{bundle.record.id} would supersede {target}, which is not the pack's; that is left out."
        for bundle in pack.bundles
        for target in bundle.record.supersedes
        if target not in ids
    ]
    notes += [
        f"for rule {write.old.id}, this update {reason}. "
        "`pathrule check --base` fails on that, unless a Pathrule-Waive trailer names the rule."
        for write in plan.writes
        if write.old and (reason := weakens(write.old, write.new))
    ]
    report = _report(plan, new, notes, changed=bool(plan.writes) or new != old)
    report.behind = new.records != old.records or any(copy.in_conflict for copy in new.records.values())
    config = plan.workspace.config
    if report.behind and old.records and pack.source.kind == "builtin" and config.requires_newer:
        report.notices.append(
            f"this pathrule is older than the {config.requires} that the repository requires, "
            f"so this update may take {plan.name} back to an older version. Upgrade pathrule first."
        )
    return _Change(report, plan.writes, new)


def _report(plan: PackPlan, manifest: Manifest, notes: list[str], *, changed: bool) -> PackReport:
    facts = {"name": plan.name, "source": manifest.source, "under": manifest.under}
    return PackReport.model_validate(facts | {"records": plan.records, "notices": notes, "changed": changed})


def _folder(scope: str) -> str:
    if has_wildcard(scope) or expand_braces(scope) != [normalise_scope(scope)]:
        raise UserError(f"a pack is rooted under one folder, and '{scope}' is none; give a plain path")
    return scope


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
