"""The repository that an operation works in, and who is acting there."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import cast, get_args

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.base.globs import has_wildcard
from pathrule.base.places import STORE, find_root
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.index.refresh import fresh_cache
from pathrule.records.config import Config
from pathrule.records.header.repair import split_outside_brackets
from pathrule.records.layout import RecordFile
from pathrule.records.model import Layer, RecordType, Signoff
from pathrule.records.scopes import is_elsewhere, normalise_scope
from pathrule.records.store import Store

ALL_LAYERS: tuple[Layer, ...] = get_args(Layer)

_AGENT_SHELLS = {
    "CLAUDECODE": "claude-code",
    "CODEX_THREAD_ID": "codex",
    "COPILOT_CLI": "copilot-cli",
    "CURSOR_AGENT": "cursor",
    "GEMINI_CLI": "gemini-cli",
    "OPENCODE": "opencode",
}
"""The variable that each client sets for the commands that its agent runs."""


@dataclass(frozen=True)
class Actor:
    name: str
    """As in Open Knowledge Format: `human:NAME` for a person, else a program such as `claude-code/2.1`."""
    is_agent: bool = False
    """An agent may not weaken a rule that stops calls."""


class Workspace:
    """Cheap to make. A process that lives on makes one for each request, and so sees a changed config."""

    def __init__(self, root: str, cwd: str, actor: Actor | None, layers: tuple[Layer, ...]) -> None:
        self.root = root
        self.cwd = cwd
        self.layers = layers
        self.store = Store(root)
        self._actor = actor

    @classmethod
    def find(
        cls,
        start: str | os.PathLike[str] = ".",
        *,
        actor: Actor | None = None,
        layers: tuple[Layer, ...] = ALL_LAYERS,
    ) -> Workspace:
        """The one that holds `start`, where typed paths then begin. Only `layers` can be seen or written.

        Without an `actor`, it is whoever runs the command.
        """
        cwd = os.path.realpath(start)
        root = find_root(cwd)
        if root is None or not os.path.isdir(os.path.join(root, STORE)):
            raise UserError(f"pathrule is not set up in {root or cwd}; run `pathrule init` there")
        return cls(root, cwd, actor, layers)

    @property
    def config(self) -> Config:
        return self.store.config

    @property
    def key(self) -> str:
        """Names what the user's folders keep for this repository. It is the cache's `workspace_key`."""
        return self.config.key(self.root)

    @property
    def is_remote(self) -> bool:
        """Whoever may not see the user's own records is someone else, and may not see their activity."""
        return "personal" not in self.layers

    def cache(self, *, thorough: bool = False) -> Cache:
        """Up to date with the files at this moment, so keep it for one operation only."""
        return fresh_cache(self.root, thorough=thorough)

    def files(self) -> list[RecordFile]:
        """Those of the layers that can be seen, also if they do not load."""
        return [file for file in self.store.files() if file.layer in self.layers]

    @cached_property
    def actor(self) -> Actor:
        return self._actor or Actor(_command_runner(self.root))

    def stamp(self, precise: bool = False) -> Signoff:
        """The actor, and now: to the second, or else to the microsecond."""
        now = datetime.now(UTC).isoformat(timespec="microseconds" if precise else "seconds")
        return Signoff(self.actor.name, now.replace("+00:00", "Z"))

    def scope(self, typed: str) -> str:
        """A path or pattern, typed in `cwd` or absolute, as a scope from the root.

        A leading slash means the root, unless the path lies in a folder that only the machine has.
        """
        text = typed.strip()
        if os.path.isabs(text) and (inside := self._from_root(text)) is not None:
            return normalise_scope(f"./{inside}")
        if text.startswith("/"):
            top = text.split("/")[1]
            if top and os.path.isdir(f"/{top}") and not os.path.lexists(os.path.join(self.root, top)):
                raise UserError(f"the path '{typed}' is outside the repository {self.root}")
            return normalise_scope(text)
        if self.cwd == self.root or not text or is_elsewhere(text):
            return normalise_scope(text)
        is_bare_pattern = has_wildcard(text) and "/" not in text.replace("\\", "/").rstrip("/")
        return normalise_scope(f"./{self._from_root(self.cwd)}/{'**/' if is_bare_pattern else ''}{text}")

    def scopes(self, typed: Iterable[str]) -> tuple[str, ...]:
        """Each text may list several, with commas, unless a file has that very name."""
        paths = []
        for text in typed:
            is_one = "," not in text or os.path.lexists(os.path.join(self.cwd, text))
            paths += [text] if is_one else split_outside_brackets(text) or [""]
        return tuple(map(self.scope, paths))

    def shown(self, path: str) -> str:
        """A file's path from the root, or in full where it lies elsewhere."""
        prefix = os.path.join(self.root, "")
        return path[len(prefix) :].replace(os.sep, "/") if path.startswith(prefix) else path

    def _from_root(self, path: str) -> str | None:
        """The root may be reached through a link, but links within it stay as typed."""
        folder, names = os.path.normpath(path), list[str]()
        while os.path.normcase(os.path.realpath(folder)) != os.path.normcase(self.root):
            folder, name = os.path.split(folder)
            if not name:
                return None
            names.insert(0, name)
        return "/".join(names)


def _command_runner(root: str) -> str:
    """An agent's command is named as the agent's. The hook has vetted it, so it has a person's rights."""
    for variable, agent in _AGENT_SHELLS.items():
        if os.environ.get(variable):
            return agent
    try:
        name = " ".join(git(root, "config", "user.name").decode("utf-8", "replace").split())
    except GitError:
        name = ""
    return f"human:{name or 'unknown'}"


def visible(workspace: Workspace, entries: Iterable[CachedRecord]) -> list[CachedRecord]:
    return [entry for entry in entries if entry.layer in workspace.layers]


def file_of_entry(entry: CachedRecord) -> RecordFile:
    kind, layer = cast("RecordType", entry.type), cast("Layer", entry.layer)
    return RecordFile(entry.file, entry.id, kind, layer, root="" if layer == "global" else entry.cache.root)
