"""Compares a client's files with what `pathrule init` would write."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.clients.declaration import ClientFile, ConfigFile, HookHandler, installer_of
from pathrule.clients.file_changes import Changes
from pathrule.clients.switches import ClientSetup, obstacles_of
from pathrule.setup.doctor.findings import Diagnosis, Kind, Remark


class Registration:
    """What one client has of ours, in the repository and in its user-level files."""

    def __init__(self, root: Path, client: str, *, configured: bool) -> None:
        self.root = root
        self.client = client
        self.installer = installer_of(client)
        self.findings: list[Diagnosis] = []
        self.handlers: list[HookHandler] = []
        """The handlers that are registered exactly as we would install them."""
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

    def obstacles(self) -> Iterator[Diagnosis]:
        """What the client's own settings hold against our hooks and server."""
        setup = ClientSetup(self.root, self.installer, self.in_project, self.files)
        for each in obstacles_of(self.client, setup):
            report = Diagnosis if each.is_certain else Remark
            yield report(kind=each.kind, client=self.client, message=each.message, remedy=each.remedy)

    def _has_our_hooks(self, files: Sequence[ClientFile]) -> bool:
        """Whether any has our hooks. A server's entry proves nothing, since clients share those files."""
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
        self.handlers += file.handlers(text)
        if is_current:
            return None
        if file.is_from_earlier_release(text):
            message = f"{file.path} has an earlier version's hooks, which still work but were not tried"
            remedy = f"Run `{init}` once your team has upgraded"
            self.findings.append(Remark(kind="outdated", client=self.client, message=message, remedy=remedy))
        elif self._has_ours(file):
            message = f"pathrule's part of {file.path} is out of date or was edited; what differs was not run"
            self._report("outdated", message, f"Run `{init}`")
        elif file.path not in self.installer.git_ignored:
            self._report("not-registered", f"pathrule is missing from {file.path}", f"Run `{init}`")
        elif loss := self.installer.loss_without_local(self.root):
            message = f"pathrule is missing from {file.path}, so {loss}"
            self._report("local-settings", message, f"Run `{init}` in this clone")
        return None

    def _read_settings(self, file: ConfigFile, text: str) -> None:
        self.files.append((file, text))
        for warning in file.warnings(text, lambda name: (self.root / name).exists()):
            self._report("unreadable-settings", warning.removesuffix("."), "Correct the file")

    def _report(self, kind: Kind, message: str, remedy: str) -> None:
        self.findings.append(Diagnosis(kind=kind, client=self.client, message=message, remedy=remedy))
