"""How a client says what it needs. Its `installer.py` defines one `Installer`, called INSTALLER.

Nothing here touches the disk: a file maps its old text to its new text. A missing file's text is empty.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from pathrule.base.errors import UserError
from pathrule.clients.documents.document import ConfigDocument, KeyPath
from pathrule.clients.documents.json_document import JsonDocument
from pathrule.clients.documents.toml_document import TomlDocument
from pathrule.clients.entries import Hooks, Json, Servers
from pathrule.clients.registry import client_module
from pathrule.clients.releases import was_released


class HookHandler(NamedTuple):
    """One of our handlers, as we declare it. It never holds a value read from a file."""

    event: str
    fields: Json


class ClientFile(Protocol):
    """A file that pathrule has a part in. Both changes do nothing the second time."""

    @property
    def path(self) -> str:
        """From the repository's root, with forward slashes. A user-level file's is absolute."""

    def install(self, text: str) -> str: ...

    def uninstall(self, text: str) -> str: ...

    def is_blank(self, text: str) -> bool:
        """Whether what `uninstall` left is no reason to keep the file."""

    def handlers(self, text: str) -> list[HookHandler]:
        """Our handlers that the text registers exactly as `install` would."""

    def is_from_earlier_release(self, text: str) -> bool:
        """Whether it differs from what `install` would write only by having an earlier release's hooks."""


Objections = Callable[[Json], Iterable[tuple[KeyPath, str]]]
"""Finds what makes a client discard a file: each place, with what the user must do there."""


def only_keys(*known: str) -> Objections:
    """Objections to any other top-level key."""
    return lambda data: [((key,), f"remove the key `{key}`") for key in data if key not in known]


class Syntax(Enum):
    """The syntax that a client accepts in a file."""

    JSON = auto()
    JSON_WITH_COMMENTS = auto()
    JSON_WITH_COMMENTS_AND_TRAILING_COMMAS = auto()
    TOML = auto()


@dataclass(frozen=True)
class ConfigFile:
    """A configuration file that we share with the user."""

    path: str
    hooks: Hooks | None = None
    servers: Servers | None = None
    syntax: Syntax = Syntax.JSON
    required: Mapping[str, Any] = field(default_factory=dict)
    """Top-level keys that the client insists on, such as a version. They are added if missing."""
    objections: Objections = lambda data: ()
    hidden_by: str = ""
    """A file that the client reads instead of this one, where both exist."""

    def parse(self, text: str) -> ConfigDocument:
        if self.syntax is Syntax.TOML:
            return TomlDocument(self.path, text)
        lenient = self.syntax is Syntax.JSON_WITH_COMMENTS_AND_TRAILING_COMMAS
        return JsonDocument(self.path, text, trailing_commas=lenient)

    def install(self, text: str) -> str:
        document = self.parse(text)
        for key, value in self.required.items():
            if key not in document.data:
                document.set((key,), value)
        for entries in self._entries():
            entries.add(document)
        return document.text

    def uninstall(self, text: str) -> str:
        document = self.parse(text)
        for entries in self._entries():
            entries.remove(document)
        return document.text

    def is_blank(self, text: str) -> bool:
        document = self.parse(text)
        for key, value in self.required.items():
            if document.find((key,)) == value:
                document.delete((key,))
        return document.is_blank()

    def handlers(self, text: str) -> list[HookHandler]:
        if not self.hooks:
            return []
        document = self.parse(text)
        ours = (HookHandler(event, item.get("hooks", [item])[0]) for event, item in self.hooks.events.items())
        return [each for each in ours if each.fields in self.hooks.registered(document, each.event)]

    def is_from_earlier_release(self, text: str) -> bool:
        is_rest_current = replace(self, hooks=None).install(text) == text
        return bool(self.hooks and is_rest_current and was_released(self.hooks.items(self.parse(text))))

    def warnings(self, text: str, exists: Callable[[str], bool] = lambda path: False) -> list[str]:
        """Why the client will skip this file, although we can edit it. `exists` tells of other files."""
        document = self.parse(text)
        remedies = [(document.line(path), remedy) for path, remedy in self.objections(document.data)]
        if self.syntax is Syntax.JSON and isinstance(document, JsonDocument) and document.first_comment_line:
            remedies.append((document.first_comment_line, "remove its comments"))
        if self.hidden_by and self.servers and exists(self.hidden_by):
            theirs = set(document.container(self.servers.under, dict)) - {"pathrule"}
            if theirs:
                remedies.append((1, f"move its servers to {self.hidden_by}, which is read instead"))
        return [
            f"{self.path}:{line}: the client skips this whole file until you {fix}." for line, fix in remedies
        ]

    def _entries(self) -> list[Hooks | Servers]:
        return [entries for entries in (self.hooks, self.servers) if entries]


def _no_files(root: Path) -> Sequence[ClientFile]:
    return ()


@dataclass(frozen=True)
class Installer:
    """All that `init`, `uninstall` and `doctor` need to know of one client."""

    title: str
    """The client's name for people."""
    trust: str
    """What the user still has to do in the client, as one instruction."""
    project_files: Callable[[Path], Sequence[ClientFile]] = _no_files
    """The files to set up in the repository with this root."""
    user_files: Callable[[Path], Sequence[ClientFile]] = _no_files
    """The files to set up instead under `--user`."""
    git_ignored: tuple[str, ...] = ()
    """The project files that belong to one clone."""
    signs: tuple[str, ...] = ()
    """Paths that show the client is in use, from the repository's root or from `~`."""
    programs: tuple[str, ...] = ()
    """Commands that show it, if they are on PATH."""
    loss_without_local: Callable[[Path], str] = lambda root: ""
    """What goes wrong in this repository while the `git_ignored` files lack our part; empty if nothing."""
    has_plugin: Callable[[Path], bool] = lambda root: False
    """Whether our plugin for the client is on in this repository, in place of the files."""
    event_key: Callable[[str], str] = lambda event: "hook_event_name"
    """The key under which a payload names this event."""
    may_inline_payload: bool = False
    """It may write the payload into a hook's command line, as a here-document, instead of piping it."""
    prefers_git_bash: bool = False
    """On Windows it runs hooks in Git's shell if there is one. Other clients use PowerShell."""


def installer_of(client: str) -> Installer:
    try:
        installer: Installer = client_module(client, "installer").INSTALLER
    except LookupError as error:
        raise UserError(str(error)) from None
    return installer
