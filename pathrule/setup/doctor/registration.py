"""Compares a client's files with what `pathrule init` would write."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pathrule.base.errors import UserError
from pathrule.clients.claude.settings import LOCAL_SETTINGS, advice
from pathrule.clients.declaration import ClientFile, ConfigFile, installer_of
from pathrule.clients.entries import Json
from pathrule.clients.file_changes import Changes
from pathrule.setup.doctor.findings import Diagnosis, Kind

_PLUGIN_EVENT = "tool.execute.before"


class Handler(NamedTuple):
    event: str
    fields: Json
    """Our own declaration, never a value read from a file."""


class Registration:
    """What one client has of ours, in the repository and in its user-level files."""

    def __init__(self, root: Path, client: str, *, configured: bool) -> None:
        self.root = root
        self.client = client
        self.installer = installer_of(client)
        self.findings: list[Diagnosis] = []
        self.handlers: list[Handler] = []
        """Those that are registered exactly as we would install them."""
        self.files: list[tuple[ConfigFile, str]] = []
        """The settings that could be read, each with its text."""
        self._reader = Changes(root)
        project, user = self.installer.project_files(root), self.installer.user_files(root)
        self.in_project = bool(project) and (configured or self._has_our_hooks(project))
        self.in_use = self.in_project or any(map(self._has_ours, user))
        for file in project if self.in_project else ():
            self._compare(file, f"pathrule init --client {client}")
        for file in user if self._has_our_hooks(user) else ():
            self._compare(file, f"pathrule init --client {client} --user")

    def _has_our_hooks(self, files: Sequence[ClientFile]) -> bool:
        """Clients share files of servers, so only hooks show whose a registration is."""
        return any(self._has_ours(file) for file in files if not isinstance(file, ConfigFile) or file.hooks)

    def _has_ours(self, file: ClientFile) -> bool:
        with contextlib.suppress(UserError):
            text = self._reader.text(file.path) or ""
            return "pathrule" in text and file.uninstall(text) != text
        return False

    def _compare(self, file: ClientFile, init: str) -> None:
        try:
            text = self._reader.text(file.path) or ""
            is_current = file.install(text) == text
        except UserError as error:
            fault = str(error).partition(". Nothing was changed")[0]
            return self._report("unreadable-settings", fault, f"Put that right, then run `{init}`")
        if isinstance(file, ConfigFile):
            self._read_settings(file, text)
        elif is_current:  # A plugin, which runs this.
            self.handlers.append(Handler(_PLUGIN_EVENT, {"command": f"pathrule hook {self.client}"}))
        if is_current:
            return None
        if self._has_ours(file):
            message = f"pathrule's part of {file.path} is out of date or was edited; what differs was not run"
            self._report("outdated", message, f"Run `{init}`")
        elif file.path != LOCAL_SETTINGS:
            self._report("not-registered", f"pathrule is missing from {file.path}", f"Run `{init}`")
        elif advice(str(self.root)):
            message = (
                f"pathrule is missing from {file.path}, so a session started in a subfolder has no rules"
            )
            self._report("local-settings", message, f"Run `{init}` in this clone")
        return None

    def _read_settings(self, file: ConfigFile, text: str) -> None:
        self.files.append((file, text))
        for warning in file.warnings(text, lambda name: (self.root / name).exists()):
            self._report("unreadable-settings", warning.removesuffix("."), "Correct the file")
        if file.hooks:
            document = file.parse(text)
            for event, item in file.hooks.events.items():
                (ours,) = item.get("hooks", [item])
                if ours in file.hooks.registered(document, event):
                    self.handlers.append(Handler(event, ours))

    def _report(self, kind: Kind, message: str, remedy: str) -> None:
        self.findings.append(Diagnosis(kind=kind, client=self.client, message=message, remedy=remedy))
