"""Runs every check. None of them changes the repository, a client's files or the activity log."""

from pathlib import Path

from pathrule.cache.trees import WorkTree, WorkTrees
from pathrule.clients.registry import client_names, own_name
from pathrule.gates.session.stop import missing_hook
from pathrule.operations.companions import switched_on
from pathrule.setup.doctor import machine, store
from pathrule.setup.doctor.findings import Diagnosis, DoctorReport, Remark
from pathrule.setup.doctor.probe import Probe
from pathrule.setup.doctor.registration import Registration
from pathrule.workspace import Workspace


def examine(workspace: Workspace) -> DoctorReport:
    root, config, cache = Path(workspace.root), workspace.config, workspace.cache(thorough=True)
    configured = [own_name(name) for name in config.clients]
    registrations = [Registration(root, name, configured=name in configured) for name in client_names()]
    in_use = [each for each in registrations if each.in_use]

    tree, with_hooks = WorkTrees(lambda root: cache).at(workspace.root), client_names("profile")
    found = list(machine.missing_program())
    with Probe() as probe:
        can_run = not found
        for each in in_use:
            found += [*each.findings, *each.obstacles()]
            found += _missing_hook(tree, each.client) if each.client in with_hooks else ()
            found += probe.run(each.client, each.handlers) if can_run else ()
    for name in sorted(set(configured).difference(client_names())):
        remedy = "Correct `clients` in .pathrule/config.toml, or upgrade pathrule"
        found.append(Diagnosis(kind="not-registered", message=f"no client is called '{name}'", remedy=remedy))
    has_plugin = any(each.installer.has_plugin(root) for each in registrations)
    if not (in_use or switched_on(config.companions, ()) or has_plugin):
        found.append(
            Diagnosis(kind="not-registered", message="no client is set up", remedy="Run `pathrule init`")
        )
    found += [
        *store.faults(workspace, cache),
        *store.nested(workspace),
        *store.narrow_scopes(workspace, cache),
        *store.ineffective_records(workspace, cache),
        *store.drifted_packs(workspace),
        *store.stale_companions(workspace),
        *machine.git_trouble(workspace.root),
        *machine.unwritable_folders(),
        *machine.hook_faults(workspace.root),
    ]
    return DoctorReport(
        root=workspace.root,
        record_count=cache.record_count,
        clients=[each.client for each in in_use],
        hooks=probe.runs,
        findings=[each for each in found if not isinstance(each, Remark)],
        notes=[each for each in found if isinstance(each, Remark)],
    )


def _missing_hook(tree: WorkTree, client: str) -> list[Diagnosis]:
    if not (missing := missing_hook(tree, client)):
        return []
    return [Diagnosis(kind="outdated", client=client, message=missing[0], remedy=f"Run `{missing[1]}`")]
