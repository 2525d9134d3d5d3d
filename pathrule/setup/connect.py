"""Adds another MCP server to every configured client, each in its own format; lists and removes them."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from pathrule.base.errors import UserError
from pathrule.base.places import find_root
from pathrule.clients.declaration import ConfigFile, installer_of
from pathrule.clients.documents.document import ConfigDocument
from pathrule.clients.entries import Json, ServerEntry, Servers
from pathrule.clients.file_changes import Changes
from pathrule.clients.registry import client_names, own_name
from pathrule.records.config import read_config
from pathrule.setup.connect_secrets import REFERENCE, holds_secret, refuse_literal_secrets
from pathrule.setup.installing import SetupReport
from pathrule.workspace import Workspace

MAX_CHARACTERS = 8000
"""Of a command or a URL."""

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_URL = re.compile(r"https?://[^\s/?#]+\S*")
_OURS = "pathrule"


class ConnectReport(SetupReport):
    skipped: dict[str, str] = Field(default_factory=dict)
    """Why each client that did not get the server could not."""


class ListedServer(BaseModel):
    name: str
    target: str
    """Its command or URL, cut short if that may hold a secret."""
    clients: list[str]
    files: list[str]


class ServerList(BaseModel):
    servers: list[ListedServer]


@dataclass(frozen=True)
class _Place:
    """One of the files where a client keeps its servers."""

    client: str
    file: ConfigFile
    servers: Servers


class Connections:
    """The servers of these clients, or else of the configured ones: in the repository, or the `user`'s."""

    def __init__(
        self, folder: Path, clients: Sequence[str] = (), *, user: bool = False, follow_links: bool = False
    ) -> None:
        start = str(folder.resolve())
        self._root = Path((find_root(start) or start) if user else Workspace.find(start).root)
        self._user = user
        self._changes = Changes(self._root, follow_links=follow_links)
        names = clients or (
            *read_config(str(self._root))[0].clients,
            *filter(self._is_set_up_for_user, client_names()),
        )
        self._clients = list(dict.fromkeys(map(own_name, names)))
        if not self._clients:
            raise UserError("no client is set up here; run `pathrule init`, or name one with --client")

    def add(
        self, name: str, server: ServerEntry, *, overwrite: bool = False, dry_run: bool = False
    ) -> ConnectReport:
        _check_name(name)
        _check_server(server)
        skipped, warnings = {}, self._warnings(server)
        for client in self._clients:
            places = self._places(client)
            try:
                entries = [_entry(place.servers, server) for place in places]
            except UserError as error:
                skipped[client] = str(error)
                continue
            if not places:
                skipped[client] = "it keeps its servers only in a user-level file; pass --user to write there"
            for place, entry in zip(places, entries, strict=True):
                warnings += self._put(place, name, entry, overwrite=overwrite)
        connected = [client for client in self._clients if client not in skipped]
        if not connected:
            reasons = "; ".join(f"{client}: {reason}" for client, reason in skipped.items())
            raise UserError(f"no client can take this server. {reasons}")
        return self._finish(connected, dry_run, notices=list(dict.fromkeys(warnings)), skipped=skipped)

    def remove(self, name: str, *, dry_run: bool = False) -> ConnectReport:
        _refuse_ours(name)
        places = [place for place in self._all_places() if name in self._entries(place)]
        if not places:
            raise UserError(
                f"no server is called '{name}' here; `pathrule connect --list` shows those there are"
            )
        for place in places:
            if name in self._entries(place):  # Two clients can share a file.
                document = self._document(place)
                document.prune((*place.servers.under, name))
                is_needed = (
                    not place.file.is_blank(document.text) or (self._root / place.file.path).is_symlink()
                )
                self._changes.put(place.file.path, document.text if is_needed else None)
        return self._finish(list(dict.fromkeys(place.client for place in places)), dry_run)

    def listed(self) -> ServerList:
        found: dict[tuple[str, str], list[_Place]] = {}
        for place in self._all_places():
            for name, entry in self._entries(place).items():
                if name != _OURS:
                    found.setdefault((name, _target(entry)), []).append(place)
        return ServerList(
            servers=[
                ListedServer(
                    name=name,
                    target=target,
                    clients=list(dict.fromkeys(place.client for place in places)),
                    files=list(dict.fromkeys(place.file.path for place in places)),
                )
                for (name, target), places in sorted(found.items())
            ]
        )

    def _put(self, place: _Place, name: str, entry: Json, *, overwrite: bool) -> list[str]:
        """Write a server's entry, and return warnings. One that already says all this is left as it is."""
        document, path = self._document(place), (*place.servers.under, name)
        existing = document.container(path, dict)
        if overwrite or not existing:
            document.set(path, entry)
        elif not entry.items() <= existing.items():
            raise UserError(
                f"{place.file.path}:{document.line(path)}: a different server is called `{name}`. "
                "Nothing was changed; choose another name, or pass --force"
            )
        self._changes.put(place.file.path, document.text)
        return place.file.warnings(document.text)

    def _warnings(self, server: ServerEntry) -> list[str]:
        names = (
            *server.variables,
            server.token_variable,
            *REFERENCE.findall(" ".join((*server.command, server.url))),
        )
        warnings = [
            f"{name} is not set here; set it where the clients start"
            for name in names
            if name and name not in os.environ
        ]
        if not self._user and any(
            word.startswith((str(Path.home()), str(self._root))) for word in server.command
        ):
            warnings.append(
                "the command has a path of this machine, and these files get committed; see --user"
            )
        return warnings

    def _is_set_up_for_user(self, client: str) -> bool:
        """Whether `init --user` has set this client up, which no repository's config shows."""
        places = self._places(client) if self._user else []
        texts = ((place, self._changes.text(place.file.path) or "") for place in places)
        return any(_OURS in text and _OURS in self._entries(place) for place, text in texts)

    def _places(self, client: str) -> list[_Place]:
        installer = installer_of(client)
        files = (installer.user_files if self._user else installer.project_files)(self._root)
        return [
            _Place(client, file, file.servers)
            for file in files
            if isinstance(file, ConfigFile) and file.servers
        ]

    def _all_places(self) -> Iterator[_Place]:
        return (place for client in self._clients for place in self._places(client))

    def _document(self, place: _Place) -> ConfigDocument:
        return place.file.parse(self._changes.text(place.file.path) or "")

    def _entries(self, place: _Place) -> Json:
        return self._document(place).container(place.servers.under, dict)

    def _finish(self, clients: list[str], dry_run: bool, **more: Any) -> ConnectReport:
        changes = self._changes.finish(dry_run=dry_run)
        return ConnectReport(root=str(self._root), clients=clients, dry_run=dry_run, changes=changes, **more)


def _refuse_ours(name: str) -> None:
    if name.lower() == _OURS:
        raise UserError(
            "that is pathrule's own server, which `pathrule init` and `pathrule uninstall` look after"
        )


def _check_name(name: str) -> None:
    _refuse_ours(name)
    if not _NAME.fullmatch(name):
        raise UserError(
            "a server's name comes first, and has up to 64 letters, digits, hyphens and underscores"
        )


def _check_server(server: ServerEntry) -> None:
    if bool(server.url) == any(server.command[:1]):
        raise UserError("give either a command after `--`, or --url")
    if server.variables if server.url else server.token_variable:
        raise UserError("--env goes with a command, and --token-env with --url")
    text = "".join((*server.command, server.url))
    if len(text) > MAX_CHARACTERS or re.search("[\ud800-\udfff]", text):
        raise UserError(f"a command or URL must be UTF-8 text of at most {MAX_CHARACTERS:,} characters")
    if server.url and not _URL.fullmatch(server.url):
        raise UserError("--url takes an address that starts with https:// or http://, and has no spaces")
    refuse_literal_secrets(server)


def _entry(servers: Servers, server: ServerEntry) -> Json:
    """The server as this client writes it. Raises UserError if it cannot."""

    def reference(found: re.Match[str]) -> str:
        # The client's entry for a variable shows how it refers to one.
        sample = servers.shape(ServerEntry(("-",), variables=(found[1],)))
        spelled = (value[found[1]] for value in sample.values() if isinstance(value, dict))
        if not (spelling := next(spelled, "")):
            raise UserError(f"this client cannot fill in {found[0]}; use --env or --token-env instead")
        return spelling

    command = tuple(REFERENCE.sub(reference, word) for word in server.command)
    return servers.shape(replace(server, command=command, url=REFERENCE.sub(reference, server.url)))


def _target(entry: Any) -> str:
    fields = entry if isinstance(entry, dict) else {}
    parts = (fields.get(key) for key in ("url", "serverUrl", "httpUrl", "command", "args"))
    typed = [str(word) for part in parts if part for word in (part if isinstance(part, list) else [part])]
    words = [re.sub(r"\$?\{env:", "${", word[:MAX_CHARACTERS]) for word in typed]
    if holds_secret(words):
        return re.sub(r"://(?:[^/]*@)?([^/?#]*).*", r"://\1", words[0].partition(" ")[0]) + " …"
    return shlex.join(words)
