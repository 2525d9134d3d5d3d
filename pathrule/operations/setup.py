"""Sets pathrule up for a repository's clients, and takes it out again."""

import os
import shutil
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

import tomlkit
from pydantic import BaseModel

from pathrule.clients.declaration import ConfigFile, Installer, installer_of
from pathrule.clients.documents.toml_document import TomlDocument
from pathrule.clients.gitignore import IgnoreRule
from pathrule.clients.registry import client_names, own_name
from pathrule.errors import UserError
from pathrule.operations import companions
from pathrule.operations.changes import Changes, FileChange
from pathrule.operations.importing.offer import anything_to_import
from pathrule.operations.launcher import mend_launcher
from pathrule.records.config import FORMAT, Config, key_as_typed, newer_format, read_config
from pathrule.runtime.generated import COMPANIONS
from pathrule.runtime.git import GitError, git
from pathrule.runtime.places import STORE, find_root

_CONFIG = f"{STORE}/config.toml"
_DEFAULT_CLIENT = "claude"
_MOST_CHECKED = 50
"""The clients' own files come first. Companions may be too many for one command line."""


class SetupReport(BaseModel):
    root: str
    clients: list[str]
    dry_run: bool
    changes: list[FileChange]
    notices: list[str] = []
    next_steps: list[str] = []


def init(
    folder: Path,
    clients: Sequence[str] = (),
    *,
    user: bool = False,
    dry_run: bool = False,
    follow_links: bool = False,
) -> SetupReport:
    """Set up these clients, or else those in use: in the repository or, with `user`, in their own files."""
    root = _root_of(folder, user=user)
    changes = Changes(root, follow_links=follow_links)
    config = Config() if user else _read_config(root)
    installers = _installers(clients or _in_use(root, config.clients))
    warnings = [] if shutil.which("pathrule") else ["pathrule is not on PATH. Its rules are off until it is."]
    steps, settings = [], []
    for name, installer in installers.items():
        files = installer.user_files(root) if user else installer.project_files(root)
        for file in files:
            changes.install(file)
        settings += [file for file in files if isinstance(file, ConfigFile)]
        steps.append(f"{installer.title}: {installer.trust if files else _other_level(name, user=user)}")
    for file in settings:
        warnings += file.warnings(changes.text(file.path) or "", changes.exists)
    in_project = [name for name, installer in installers.items() if installer.project_files(root)]
    listed = [] if user else [*config.clients, *in_project]
    if not user:
        _ignore_local_files(root, changes, installers.values())
        _write_config(changes, config, listed, config.companions)
    generated = companions.plan_for(str(root), companions.switched_on(config.companions, listed), others=())
    warnings += generated.warnings + generated.obstacles
    made = changes.finish(dry_run=dry_run) + companions.carry_out(generated, dry_run=dry_run)
    warnings += [] if dry_run else mend_launcher()
    if not (user or config.workspace_id):
        steps.append("Write a first memory or rule: see `pathrule add --help`.")
    if not user and anything_to_import(root):
        steps.append("Bring in the instruction files that you have: `pathrule import --dry-run` shows how.")
    local = _local_files(root, installers.values())
    if shared := [] if user else [change.path for change in made if change.path not in local]:
        warnings += _kept_from_the_team(root, shared)
        steps.append("Commit the changes. Everyone else then runs `pathrule init` once in their clone.")
    return SetupReport(
        root=str(root),
        clients=list(installers),
        dry_run=dry_run,
        changes=made,
        notices=list(dict.fromkeys(warnings)),
        next_steps=steps,
    )


def uninstall(
    folder: Path,
    clients: Sequence[str] = (),
    *,
    user: bool = False,
    dry_run: bool = False,
    follow_links: bool = False,
) -> SetupReport:
    """Take our entries and companions from these clients, or from all. The records and the config stay."""
    root = _root_of(folder, user=user)
    changes = Changes(root, follow_links=follow_links)
    installers = _installers(clients or client_names())
    config = Config() if user else _read_config(root)
    staying = [name for name in config.clients if name not in installers]
    others = _installers(name for name in staying if name in client_names())
    shared = {file.path for other in others.values() for file in other.project_files(root)}
    removed = []
    for name, installer in installers.items():
        files = installer.user_files(root) if user else installer.project_files(root)
        found = [changes.uninstall(file) for file in files if file.path not in shared]
        if any(found) or name in config.clients:
            removed.append(name)
    if not user:
        _stop_ignoring(root, changes, installers.values())
    going = [] if user else [name for name in COMPANIONS if name in installers or not clients]
    kept = [name for name in config.companions if name not in going]
    if (staying, kept) != (list(config.clients), list(config.companions)):
        _write_config(changes, config, staying, kept)
    generated = companions.plan_for(str(root), (), others=going)
    made = changes.finish(dry_run=dry_run) + companions.carry_out(generated, dry_run=dry_run)
    return SetupReport(
        root=str(root), clients=removed, dry_run=dry_run, changes=made, notices=generated.warnings
    )


def _root_of(folder: Path, *, user: bool) -> Path:
    folder, home = folder.resolve(), Path.home().resolve()
    root = Path(find_root(str(folder)) or folder)
    if root == home and not (home / ".git").exists():
        root = folder  # A stray ~/.pathrule does not own every folder outside git.
    if root == home and not user:
        raise UserError(
            f"{root} is your home folder, where clients keep their user-level files. "
            "Run this in a project's own repository, or pass --user"
        )
    return root


def _installers(names: Iterable[str]) -> dict[str, Installer]:
    return {name: installer_of(name) for name in map(own_name, names)}


def _in_use(root: Path, configured: Sequence[str]) -> list[str]:
    listed = set(map(own_name, configured))
    found = [name for name in client_names() if name in listed or _shows(installer_of(name), root)]
    return (
        found if any(installer_of(name).project_files(root) for name in found) else [_DEFAULT_CLIENT, *found]
    )


def _shows(installer: Installer, root: Path) -> bool:
    signs = (root / os.path.expanduser(sign) for sign in installer.signs)
    return any(map(os.path.lexists, signs)) or any(map(shutil.which, installer.programs))


def _other_level(client: str, *, user: bool) -> str:
    level, flag = ("user-level", "") if user else ("project", " --user")
    return f"It has no {level} files, so run `pathrule init --client {client}{flag}`."


def _read_config(root: Path) -> Config:
    config, _ = read_config(str(root))
    if config.format > FORMAT:
        raise UserError(str(newer_format(str(root), config)))
    return config


def _write_config(changes: Changes, config: Config, clients: Sequence[str], asked_for: Sequence[str]) -> None:
    text = changes.text(_CONFIG)
    document = TomlDocument(_CONFIG, text or _new_config())
    # Personal records are filed under the id, so one that exists is never replaced.
    if not config.workspace_id and "workspace_id" not in document.data:
        document.set(("workspace_id",), uuid.uuid4().hex)
    for key, old, new in (("clients", config.clients, clients), ("companions", config.companions, asked_for)):
        if set(new) != set(old):
            document.set((key_as_typed(document.data, key),), list(dict.fromkeys(new)))
    changes.put(_CONFIG, document.text)


def _new_config() -> str:
    default = Config()
    budgets = {
        "session": default.session_budget,
        "prompt": default.prompt_budget,
        "tool": default.tool_budget,
    }
    config = tomlkit.item({"format": FORMAT, "workspace_id": uuid.uuid4().hex, "clients": []})
    config["hold"] = tomlkit.item(default.hold).comment(
        'stop a write once to show unseen rules: "high", "all" or "off"'
    )
    config["budgets"] = tomlkit.item(budgets).comment("characters pushed at a time")
    return tomlkit.dumps(config)


def _local_files(root: Path, installers: Iterable[Installer]) -> dict[str, IgnoreRule]:
    """Each file that belongs to one clone, with its rule. git knows it by the folder it really is in."""
    names = [name for installer in installers for name in installer.git_ignored]
    places = {name: (root / name).parent.resolve() / Path(name).name for name in names}
    return {
        name: IgnoreRule(place.relative_to(root).as_posix())
        for name, place in places.items()
        if place.is_relative_to(root)
    }


def _ignore_local_files(root: Path, changes: Changes, installers: Iterable[Installer]) -> None:
    for rule in _local_files(root, installers).values():
        try:
            git(str(root), "check-ignore", "--quiet", "--no-index", "--", rule.ignored)
        except GitError:
            changes.install(rule)


def _kept_from_the_team(root: Path, paths: Sequence[str]) -> list[str]:
    """Many repositories ignore a client's whole folder, and `git add` then passes over it in silence."""
    try:
        ignored = git(str(root), "-c", "core.quotePath=false", "check-ignore", "--", *paths[:_MOST_CHECKED])
    except GitError:
        return []
    return [
        f"git ignores {path}, so other clones and worktrees will lack it. Share it with `git add -f {path}`."
        for path in os.fsdecode(ignored).splitlines()
    ]


def _stop_ignoring(root: Path, changes: Changes, installers: Iterable[Installer]) -> None:
    for name, rule in _local_files(root, installers).items():
        # A file that we began, and that now holds the user's own settings, must not get committed.
        if changes.text(name) is None or changes.original(name) is not None:
            changes.uninstall(rule)
