"""Keeps the companions, the records in clients' own instruction formats, in step with the records."""

import contextlib
import marshal
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.base.locks import lock
from pathrule.cache.reader import DamagedCache, cache_file, signature, unpack
from pathrule.clients.companions.generated import COMPANIONS, RULE_FOLDER_CLIENTS, rule_folder
from pathrule.clients.file_changes import Changes, ClientFileChange
from pathrule.clients.registry import own_name
from pathrule.index.refresh import fresh_cache, problems_in
from pathrule.operations.companions_plan import CompanionPlan, Verified
from pathrule.operations.config_editing import CONFIG, editable_config, set_names
from pathrule.records.config import FORMAT, Config, read_config
from pathrule.records.files import write_atomically
from pathrule.workspace import Workspace

_TIMEOUT = 20.0


class SyncReport(BaseModel):
    root: str
    companions: list[str]
    """Those that are switched on."""
    dry_run: bool
    changes: list[ClientFileChange]
    notices: list[str]


def switched_on(asked_for: Sequence[str], clients: Sequence[str]) -> list[str]:
    """The companions of a config with these `companions` and `clients`."""
    automatic = [
        name
        for name in map(own_name, clients)
        if name in RULE_FOLDER_CLIENTS and rule_folder(name).is_automatic
    ]
    return [name for name in COMPANIONS if name in asked_for or name in automatic]


def sync(
    workspace: Workspace, add: Sequence[str] = (), remove: Sequence[str] = (), *, dry_run: bool = False
) -> SyncReport:
    """Switch these companions on and off, then write those that are on and remove all others."""
    root = workspace.root
    config = editable_config(root)
    asked_for = _asked_for(config, _known(add), _known(remove))
    wanted = switched_on(asked_for, config.clients)
    settings = Changes(Path(root))
    set_names(settings, "companions", config.companions, asked_for)
    with _locked(root):
        plan = plan_by_config(root, asked_for, _known(remove))
        if plan.obstacles:
            raise UserError(f"{plan.obstacles[0]}. Nothing was changed")
        changes = settings.finish(dry_run=dry_run) + carry_out(plan, dry_run=dry_run)
    warnings = plan.warnings
    if faults := len(problems_in(workspace.cache())):
        warnings.append(
            f"faults in the records or the config ({faults}) may leave some out; see `pathrule doctor`"
        )
    return SyncReport(root=root, companions=wanted, dry_run=dry_run, changes=changes, notices=warnings)


def plan_by_config(root: str, asked_for: Sequence[str], removed: Sequence[str] = ()) -> CompanionPlan:
    """Plan the companions that the config asks for.

    A fault in the config may hide a companion that is meant to be on. Then only the `removed` go.
    """
    config, problems = read_config(root)
    unknown = [f"{CONFIG}: {_no_such(name)}" for name in asked_for if name not in COMPANIONS]
    plan = plan_for(
        root, switched_on(asked_for, config.clients), removed if problems or unknown else COMPANIONS
    )
    plan.warnings += unknown
    return plan


def plan_for(root: str, wanted: Sequence[str], others: Sequence[str] = COMPANIONS) -> CompanionPlan:
    """What would make the `wanted` companions current and remove the `others`. It changes nothing."""
    plan = CompanionPlan(root)
    for name in others:
        if name not in wanted:
            plan.exclude(name)
    _include(plan, wanted, thorough=True)
    return plan


def carry_out(plan: CompanionPlan, *, dry_run: bool) -> list[ClientFileChange]:
    """Report a plan's changes and, unless this is a dry run, make them."""
    preview = Changes(Path(plan.root))
    for name, text in sorted(plan.edits.items()):
        preview.put(name, text)
    changes = preview.finish(dry_run=True)
    if not dry_run:
        plan.apply()
    return changes


def refresh(root: str) -> list[str]:
    """Bring the companions that are switched on up to date, looking again only at what has changed.

    It does not raise: it returns a hint for each thing that it could not do.
    """
    config, _ = read_config(root)
    wanted = switched_on(config.companions, config.clients)
    if not wanted or config.format > FORMAT:
        return []
    try:
        with _locked(root):
            earlier = _recall(root)
            plan = CompanionPlan(root, verified=dict(earlier))
            _include(plan, wanted, thorough=False)
            plan.apply()
            if plan.verified != earlier:
                _remember(root, plan.verified)
            faults = plan.obstacles
    except (OSError, UserError, DamagedCache) as error:
        faults = [str(error)]
    return [f"the companions are out of date: {fault}. Then run `pathrule sync`" for fault in faults]


def _include(plan: CompanionPlan, wanted: Sequence[str], *, thorough: bool) -> None:
    if wanted:
        cache = fresh_cache(plan.root, thorough=thorough)
        for name in wanted:
            plan.include(name, cache)


def _known(names: Sequence[str]) -> list[str]:
    for name in names:
        if name.lower() not in COMPANIONS:
            raise UserError(_no_such(name))
    return [name.lower() for name in names]


def _no_such(name: str) -> str:
    return f"no companion is called '{name}'; choose from {', '.join(COMPANIONS)}"


def _asked_for(config: Config, add: list[str], remove: list[str]) -> list[str]:
    for name in remove:
        if name in add:
            raise UserError(f"{name} is both added and removed; choose one")
        if name in switched_on((), config.clients):
            raise UserError(f"{name} comes with its client; run `pathrule uninstall --client {name}`")
    return [name for name in dict.fromkeys((*config.companions, *add)) if name not in remove]


@contextlib.contextmanager
def _locked(root: str) -> Iterator[None]:
    """Hold the companions' lock, so that a process with older records cannot write last.

    Where no lock can be made, it goes without.
    """
    with contextlib.ExitStack() as stack:
        try:
            stack.callback(os.close, lock(f"{_ledger(root)}.lock", _TIMEOUT))
        except TimeoutError:
            raise
        except OSError:
            pass
        yield


def _ledger(root: str) -> str:
    return f"{cache_file(root)}.companions"


def _remember(root: str, verified: dict[str, Verified]) -> None:
    ledger: Any = signature(root), verified
    with contextlib.suppress(OSError):
        write_atomically(_ledger(root), marshal.dumps(ledger))


def _recall(root: str) -> dict[str, Verified]:
    try:
        made_by, verified = unpack(Path(_ledger(root)).read_bytes())
    except (OSError, DamagedCache, TypeError, ValueError):
        return {}
    return dict(verified) if made_by == signature(root) else {}
