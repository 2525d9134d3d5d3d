"""Finds the repository that a request is about."""

from __future__ import annotations

import os
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git
from pathrule.base.places import STORE, find_root
from pathrule.records.files import is_inside
from pathrule.records.model import Layer
from pathrule.workspace import ALL_LAYERS, Actor, Workspace

_ROOTS = "roots"
_ROOTS_TIMEOUT = 5.0


class Locator:
    """Chooses the repository: `--root` first, then the client's roots, then the working directory."""

    def __init__(self, given: str | None, *, remote: bool) -> None:
        self.remote = remote
        self._start = os.path.realpath(given or ".")
        self._is_fixed = bool(given) or remote
        self._roots: list[str] | None = None
        """The client's folders; None until it has been asked."""

    def workspace(self, actor: Actor | None = None, worktree: str = "") -> Workspace:
        """The workspace for a request. Typed paths begin at its root, wherever the client was started."""
        root = self.home()
        if worktree:
            root = self._worktree(root, worktree)
        layers: tuple[Layer, ...] = ("team",) if self.remote else ALL_LAYERS
        try:
            return Workspace.find(root, actor=actor, layers=layers, is_remote=self.remote)
        except UserError as error:
            raise UserError(f"{error}, or start the server with `--root REPOSITORY`") from None

    def forget_roots(self) -> None:
        self._roots = None

    async def learn_roots(
        self, context: ServerRequestContext, params: object
    ) -> types.InputRequiredResult | None:
        """Ask the client for its roots, unless they are known.

        Under the newer protocol a server returns its question, and the client calls again.
        """
        capabilities = context.session.client_capabilities
        if self._is_fixed or self._roots is not None or not capabilities or capabilities.roots is None:
            return None
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._roots = _folders(await _ask_for_roots(context))
        elif isinstance(params, types.InputResponseRequestParams):
            if params.request_state is None and params.input_responses is None:
                return types.InputRequiredResult(
                    input_requests={_ROOTS: types.ListRootsRequest()}, request_state=_ROOTS
                )
            self._roots = _folders((params.input_responses or {}).get(_ROOTS))
        return None

    def home(self) -> str:
        """The server's repository: the first of the client's roots and the starting folder that has a store.

        The root that the server was started in comes first.
        """
        started_in = find_root(self._start) or self._start
        roots = [find_root(folder) or folder for folder in self._roots or ()]
        candidates = [*sorted(roots, key=lambda root: root != started_in), started_in]
        return next((each for each in candidates if os.path.isdir(os.path.join(each, STORE))), candidates[0])

    def _worktree(self, home: str, typed: str) -> str:
        if self.remote:
            raise UserError("a server over HTTP serves one checkout; leave out root")
        folder = os.path.realpath(os.path.join(home, typed)) if "\0" not in typed else ""
        root = find_root(folder) if os.path.isdir(folder) else None
        if root is None or not (root == home or _shares_git(home, root)):
            raise UserError(
                f"'{typed[:500]}' is not a worktree of {home}; leave out root, or name one that is"
            )
        return root


async def _ask_for_roots(context: ServerRequestContext) -> types.ListRootsResult | None:
    try:
        return await context.session.send_request(
            types.ListRootsRequest(), types.ListRootsResult, _ROOTS_TIMEOUT
        )
    except (MCPError, ValidationError):
        return None


def _folders(answer: object) -> list[str]:
    if not isinstance(answer, types.ListRootsResult):
        return []
    urls = (urlsplit(str(root.uri)) for root in answer.roots)
    return [os.path.realpath(url2pathname(url.path)) for url in urls if url.netloc in ("", "localhost")]


def _shares_git(home: str, other: str) -> bool:
    """Whether `other` is a worktree or a submodule of `home`."""
    try:
        return is_inside(_common_git_folder(other), _common_git_folder(home))
    except GitError:
        return False


def _common_git_folder(root: str) -> str:
    return os.path.join(root, os.fsdecode(git(root, "rev-parse", "--git-common-dir")).rstrip("\r\n"))
