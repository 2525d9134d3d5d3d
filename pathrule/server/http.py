"""Serves one checkout's team records over streamable HTTP, to whoever has a token."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Callable, Iterator, Sequence
from types import FrameType

import anyio
import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from pathrule.base.errors import UserError
from pathrule.server.access.guard import MAX_BODY_BYTES, PATH, Guard
from pathrule.server.access.oauth import OAuth
from pathrule.server.access.static import StaticTokens
from pathrule.server.app import App
from pathrule.server.locating import Locator

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_EVERY_ADDRESS = ("0.0.0.0", "::")
_SHUTDOWN_TIMEOUT = 3


class HttpServer:
    def __init__(
        self, root: str | None, host: str, hosts: Sequence[str], origins: Sequence[str], oauth: OAuth | None
    ) -> None:
        """`hosts` and `origins` are allowed besides the server's own address. Refuses a faulty set-up."""
        # A socket takes an empty host for every address, which only callers by another name need.
        self.host = host.strip("[] ") or (_EVERY_ADDRESS if hosts else _LOOPBACK)[0]
        self.notices = list(_option_warnings(host, hosts, origins))
        self._static, self._oauth = StaticTokens.from_environment(required=not oauth), oauth
        self._locator = Locator(root, remote=True)
        self._locator.workspace()
        self._security = _security(self.host, [*hosts, oauth.host] if oauth else hosts, origins)

    def url(self, listener: socket.socket) -> str:
        return f"http://{_in_url(self.host)}:{listener.getsockname()[1]}{PATH}"

    def run(self, listener: socket.socket) -> None:
        anyio.run(self._serve, listener)

    async def _serve(self, listener: socket.socket) -> None:
        app = App(self._locator, read_only=not (self._static.full or self._oauth))
        manager = StreamableHTTPSessionManager(
            app.server, stateless=True, security_settings=self._security, max_request_body_size=MAX_BODY_BYTES
        )
        config = uvicorn.Config(
            Guard(manager.handle_request, self._static, self._oauth, self._security),
            lifespan="off",
            ws="none",
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT,
        )
        async with manager.run(), anyio.create_task_group() as tasks:
            if self._oauth:
                tasks.start_soon(self._oauth.issuer.discover)  # So that a mistyped issuer shows at once.
            await _Uvicorn(config, app.streams.close).serve([listener])
            tasks.cancel_scope.cancel()


class _Uvicorn(uvicorn.Server):
    """Uvicorn's server, but it sleeps while it is idle, and open streams do not hold its shutdown up."""

    def __init__(self, config: uvicorn.Config, close_streams: Callable[[], None]) -> None:
        super().__init__(config)
        self._close_streams = close_streams
        self._loop, self._signalled = asyncio.get_running_loop(), anyio.Event()

    async def main_loop(self) -> None:
        # A tick renews the Date header. Uvicorn ticks ten times as often, only to notice a signal.
        while not await self.on_tick(0):
            with anyio.move_on_after(1):
                await self._signalled.wait()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        self._loop.call_soon_threadsafe(self._signalled.set)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._close_streams()
        await super().shutdown(sockets)


def _security(host: str, hosts: Sequence[str], origins: Sequence[str]) -> TransportSecuritySettings:
    """The Host and Origin headers that are allowed.

    Both checks stay on at any address. No page is allowed unless it is named, not even a local one.
    """
    if host in _EVERY_ADDRESS and not hosts:
        raise UserError(f"with --host {host}, give the name that clients will use with --allow-host")
    names = [*_LOOPBACK, *hosts, *([] if host in _EVERY_ADDRESS else [_in_url(host)])]
    return TransportSecuritySettings(
        allowed_hosts=[pattern for name in names for pattern in (name, f"{name}:*")],
        allowed_origins=[origin.rstrip("/") for origin in origins],
    )


def _option_warnings(host: str, hosts: Sequence[str], origins: Sequence[str]) -> Iterator[str]:
    if not host.strip():
        yield "--host is empty. Give an address, or leave it out."
    for name in hosts:
        if "/" in name:
            yield f"'{name}' lets no one in: --allow-host takes a name such as records.example.com."
    for origin in origins:
        if "://" not in origin and origin != "null":
            yield f"'{origin}' lets no page in: --allow-origin takes a URL such as https://app.example.com."


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
