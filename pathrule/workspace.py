"""The repository that an operation works in, and who is acting there."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, cast, get_args

from pathrule.base.checkout import missing_records
from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.base.globs import has_wildcard
from pathrule.base.places import STORE, find_root
from pathrule.base.request import current_request
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.clients.profiles import running_agent
from pathrule.index.refresh import fresh_cache, large_cache
from pathrule.records.config import Config
from pathrule.records.header.repair import split_outside_brackets
from pathrule.records.layout import RecordFile, Wanted
from pathrule.records.model import Layer, Record, RecordType, Signoff
from pathrule.records.scopes import is_elsewhere, normalise_scope
from pathrule.records.store import Store

ALL_LAYERS: tuple[Layer, ...] = get_args(Layer)


@dataclass(frozen=True)
class Actor:
    """The person or program that an operation is done for."""

    name: str
    """As in Open Knowledge Format: `human:NAME` for a person, else a program such as `claude-code/2.1`."""
    is_agent: bool = False
    """An agent may not weaken a rule that stops calls."""
    own_rules: dict[str, str] = field(default_factory=dict, compare=False)
    """The version of each such rule that this agent has put in force itself, by file. It may undo those."""
    confirmed: frozenset[str] | None = None
    """For an actor who is warned before weakening such a rule, the warnings that were accepted."""


@dataclass(frozen=True)
class Overwritten:
    """A record as a change left it, and the bytes that its file had before."""

    record: Record
    earlier: bytes


class Workspace:
    """A repository as one caller sees it.

    It is cheap to make. A process that lives on makes one for each request, and so sees a changed config.

    layers       The layers that can be seen and written.
    is_remote    The caller is not this machine's user, and may not see that user's activity.
    overwritten  What was changed in place through this object, in order. See `operations.writing.undo`.
    """

    is_watched = False
    """A server renews the cache after a write, so that the writer need not wait for that."""

    def __init__(
        self, root: str, cwd: str, actor: Actor | None, layers: tuple[Layer, ...], *, is_remote: bool = False
    ) -> None:
        self.root = root
        self.cwd = cwd
        self.layers = layers
        self.is_remote = is_remote
        self.store = Store(root)
        self.overwritten: list[Overwritten] = []
        self._actor = actor

    @classmethod
    def find(
        cls,
        start: str | os.PathLike[str] = ".",
        *,
        actor: Actor | None = None,
        layers: tuple[Layer, ...] = ALL_LAYERS,
        is_remote: bool = False,
    ) -> Workspace:
        """The workspace that holds `start`, where typed paths then begin.

        Without an `actor`, it is whoever runs the command.
        """
        cwd = os.path.realpath(start)
        root = find_root(cwd)
        if root is None or not os.path.isdir(os.path.join(root, STORE)):
            if root and (missing := missing_records(root)):
                raise UserError(str(missing))
            raise UserError(f"pathrule is not set up in {root or cwd}; run `pathrule init` there")
        return cls(root, cwd, actor, layers, is_remote=is_remote)

    def with_actor(self, **changes: Any) -> Workspace:
        """The same workspace, for an actor who differs in these fields."""
        actor = replace(self.actor, **changes)
        return Workspace(self.root, self.cwd, actor, self.layers, is_remote=self.is_remote)

    @property
    def config(self) -> Config:
        return self.store.config

    @property
    def key(self) -> str:
        """Names what the user's folders keep for this repository. It is the cache's `workspace_key`."""
        return self.config.key(self.root)

    def cache(self, *, thorough: bool = False) -> Cache:
        """The compiled records as the files are now. Keep it for one operation only."""
        return fresh_cache(self.root, thorough=thorough)

    def lagging_cache(self) -> Cache | None:
        """The cache as it stands, where a writer should not wait for a fresh one. Otherwise None."""
        return large_cache(self.root) if self.is_watched else None

    def files(self, wanted: Wanted | None = None) -> list[RecordFile]:
        """The record files in the visible layers, including those that do not load."""
        return [file for file in self.store.files(wanted) if file.layer in self.layers]

    @cached_property
    def actor(self) -> Actor:
        return self._actor or Actor(_command_runner(self.root))

    def stamp(self, precise: bool = False) -> Signoff:
        """A sign-off by the actor, now: to the second, or to the microsecond if `precise`."""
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
        """Typed paths as scopes. Commas part several in one text, unless a file has that very name."""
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
        """A path from the root, or None if it is outside. Links within the root stay as typed."""
        folder, names = os.path.normpath(path), list[str]()
        while os.path.normcase(os.path.realpath(folder)) != os.path.normcase(self.root):
            folder, name = os.path.split(folder)
            if not name:
                return None
            names.insert(0, name)
        return "/".join(names)


def _command_runner(root: str) -> str:
    """The name of whoever runs this command: an agent, or else git's user.

    An agent's command has a person's rights, because the hook has already judged it.
    """
    if agent := running_agent(current_request().environment):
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
