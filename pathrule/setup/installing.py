"""Sets pathrule up for a repository's clients, and takes it out again."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.base.places import find_root
from pathrule.clients.companions.generated import COMPANIONS
from pathrule.clients.declaration import ClientFile, ConfigFile, Installer, installer_of
from pathrule.clients.file_changes import Changes, ClientFileChange, deleted_text, refuse_left_out
from pathrule.clients.registry import DEFAULT_CLIENT, client_names, own_name
from pathrule.importing.selection import anything_to_import
from pathrule.operations import companions
from pathrule.operations.config_editing import (
    CONFIG,
    complete_config,
    editable_config,
    note_install_source,
    set_names,
)
from pathrule.records.config import Config
from pathrule.records.files import read_limited, write_atomically
from pathrule.setup import ignoring
from pathrule.setup.origin import install_source


class SetupReport(BaseModel):
    root: str
    clients: list[str]
    dry_run: bool
    changes: list[ClientFileChange]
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
    config = Config() if user else editable_config(str(root))
    installers = _installers(clients or _in_use(root, config.clients))
    notices = [] if shutil.which("pathrule") else ["pathrule is not on PATH. Its rules are off until it is."]
    files = {name: _files(installer, root, user=user) for name, installer in installers.items()}
    notices += _install(changes, [file for its in files.values() for file in its])
    listed = [] if user else _with_clients(config.clients, [name for name in installers if files[name]])
    if not user:
        local = ignoring.local_files(root, installers.values())
        ignoring.ignore_local_files(root, changes, installers.values())
        complete_config(changes, config)
        set_names(changes, "clients", config.clients, listed)
        # Only along with other changes to commit: a teammate's `init` must leave the clone clean.
        if any(changes.alters(file.path) for its in files.values() for file in its if file.path not in local):
            note_install_source(changes, install_source())
    generated = companions.plan_for(str(root), companions.switched_on(config.companions, listed), others=())
    notices += generated.warnings + generated.obstacles
    if not user:
        _refuse_replacing(root, [*(file.path for its in files.values() for file in its), *generated.edits])
    made = changes.finish(dry_run=dry_run) + companions.carry_out(generated, dry_run=dry_run)
    notices += [] if dry_run else mend_launcher()
    steps = [
        f"{installer.title}: {installer.trust if files[name] else _other_level(name, user=user)}"
        for name, installer in installers.items()
    ]
    if not user:
        shared = [change.path for change in made if change.path not in local]
        notices += ignoring.kept_from_the_team(root, shared)
        steps += _first_steps(root, config, has_shared_changes=bool(shared))
    return SetupReport(
        root=str(root),
        clients=list(installers),
        dry_run=dry_run,
        changes=made,
        notices=list(dict.fromkeys(notices)),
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
    config = Config() if user else editable_config(str(root))
    configured = list(map(own_name, config.clients))
    others = _installers(name for name in client_names() if name in configured and name not in installers)
    shared = {file.path for other in others.values() for file in other.project_files(root)}
    removed = []
    for name, installer in installers.items():
        files = _files(installer, root, user=user)
        found = [changes.uninstall(file) for file in files if file.path not in shared]
        if any(found) or name in configured:
            removed.append(name)
    going = [] if user else [name for name in COMPANIONS if name in installers or not clients]
    if not user:
        ignoring.stop_ignoring(root, changes, installers.values())
        staying = [name for name in config.clients if own_name(name) not in installers]
        set_names(changes, "clients", config.clients, staying)
        kept = [name for name in config.companions if name not in going]
        set_names(changes, "companions", config.companions, kept)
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


def _refuse_replacing(root: Path, names: Sequence[str]) -> None:
    """Refuse to write anew what git has and the checkout lacks, above all the workspace id."""
    refuse_left_out(root, [CONFIG, *names])
    if deleted_text(root, CONFIG) is not None:
        raise UserError(
            f"git has {CONFIG}, which was deleted here. Nothing was changed. "
            f"Run `git restore {CONFIG}`, or `git rm` it to start anew"
        )


def _installers(names: Iterable[str]) -> dict[str, Installer]:
    return {name: installer_of(name) for name in map(own_name, names)}


def _files(installer: Installer, root: Path, *, user: bool) -> Sequence[ClientFile]:
    return installer.user_files(root) if user else installer.project_files(root)


def _install(changes: Changes, files: Sequence[ClientFile]) -> list[str]:
    """Add our part to these files, and return what the clients will object to in them."""
    for file in files:
        changes.install(file)
    settings = (file for file in files if isinstance(file, ConfigFile))
    return [
        each for file in settings for each in file.warnings(changes.text(file.path) or "", changes.exists)
    ]


def _with_clients(configured: Sequence[str], names: Sequence[str]) -> list[str]:
    return [*configured, *(name for name in names if name not in map(own_name, configured))]


def _first_steps(root: Path, config: Config, *, has_shared_changes: bool) -> Iterator[str]:
    has_instructions = anything_to_import(root)
    if not config.workspace_id and not has_instructions:
        yield "Write a first rule in AGENTS.md, or a record: see `pathrule add --help`."
    if has_shared_changes:
        yield "Commit the changes. Everyone else then runs `pathrule init` once in their clone."
    if has_instructions or not config.workspace_id:
        yield "Turn the rules in your instruction files into checks: `pathrule enforce`."


def _in_use(root: Path, configured: Sequence[str]) -> list[str]:
    listed = set(map(own_name, configured))
    found = [name for name in client_names() if name in listed or _is_in_use(installer_of(name), root)]
    return (
        found if any(installer_of(name).project_files(root) for name in found) else [DEFAULT_CLIENT, *found]
    )


def _is_in_use(installer: Installer, root: Path) -> bool:
    signs = (root / os.path.expanduser(sign) for sign in installer.signs)
    return any(map(os.path.lexists, signs)) or any(map(shutil.which, installer.programs))


def _other_level(client: str, *, user: bool) -> str:
    level, flag = ("user-level", "") if user else ("project", " --user")
    return f"It has no {level} files, so run `pathrule init --client {client}{flag}`."


_MOST_BYTES = 2**16


def mend_launcher() -> list[str]:
    """Start it through `sh`, as pip does for `pathrule` itself. Returns a notice if it did."""
    path, interpreters = shutil.which("pathrule-hook"), os.path.dirname(sys.executable)
    if path is None or " " not in interpreters:
        return []
    with suppress(OSError):  # The fallback still works.
        first, _, rest = read_limited(path, _MOST_BYTES).partition(b"\n")
        if os.path.dirname(os.fsdecode(first)) == f"#!{interpreters}":
            # The shell runs the second line, which Python reads as a string.
            start = f"#!/bin/sh\n'''exec' {shlex.quote(sys.executable)} \"$0\" \"$@\"\n' '''\n"
            write_atomically(path, os.fsencode(start) + rest)
            return [f"{path} could not start from a path with a space, so its first line was corrected."]
    return []
