"""Serves one checkout's team records over streamable HTTP, to whoever has a token."""

from __future__ import annotations

import hmac
import os
import socket
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import anyio
import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pathrule.base.errors import UserError
from pathrule.server.app import App
from pathrule.server.callers import MAY_WRITE
from pathrule.server.locating import Locator

PATH = "/mcp"
TOKEN, READ_TOKEN = "PATHRULE_TOKEN", "PATHRULE_READ_TOKEN"
MIN_TOKEN_CHARACTERS = 16
MAX_BODY_BYTES = 4 * 2**20

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_EVERY_ADDRESS = ("0.0.0.0", "::")
_SHUTDOWN_TIMEOUT = 3


@dataclass(frozen=True, repr=False)
class Tokens:
    full: str
    read_only: str

    @classmethod
    def from_environment(cls) -> Self:
        tokens = {name: os.environ.get(name, "").strip() for name in (TOKEN, READ_TOKEN)}
        making = 'python -c "import secrets; print(secrets.token_urlsafe())" makes one'
        if not any(tokens.values()):
            raise UserError(
                f"--http needs a bearer token in {TOKEN}, or a read-only one in {READ_TOKEN}; {making}"
            )
        for name, token in tokens.items():
            if token and not (len(token) >= MIN_TOKEN_CHARACTERS and token.isascii() and token.isprintable()):
                raise UserError(
                    f"{name} must have at least {MIN_TOKEN_CHARACTERS} characters, all ASCII; {making}"
                )
        if tokens[TOKEN] == tokens[READ_TOKEN]:
            raise UserError(f"{TOKEN} and {READ_TOKEN} are the same; make them differ, or set only one")
        return cls(tokens[TOKEN], tokens[READ_TOKEN])


class HttpServer:
    def __init__(self, root: str | None, host: str, hosts: Sequence[str], origins: Sequence[str]) -> None:
        """`hosts` and `origins` are allowed besides the server's own address. Refuses a faulty set-up."""
        # A socket takes an empty host for every address, which only callers by another name need.
        self.host = host.strip("[] ") or (_EVERY_ADDRESS if hosts else _LOOPBACK)[0]
        self.notices = list(_option_warnings(host, hosts, origins))
        self._tokens = Tokens.from_environment()
        self._locator = Locator(root, remote=True)
        self._locator.workspace()
        self._security = _security(self.host, hosts, origins)

    def url(self, listener: socket.socket) -> str:
        return f"http://{_in_url(self.host)}:{listener.getsockname()[1]}{PATH}"

    def run(self, listener: socket.socket) -> None:
        anyio.run(self._serve, listener)

    async def _serve(self, listener: socket.socket) -> None:
        app = App(self._locator, read_only=not self._tokens.full)
        manager = StreamableHTTPSessionManager(
            app.server, stateless=True, security_settings=self._security, max_request_body_size=MAX_BODY_BYTES
        )
        config = uvicorn.Config(
            _guarded(manager.handle_request, self._tokens),
            lifespan="off",
            ws="none",
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT,
        )

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                app.streams.close()  # Open streams would hold the shutdown up.
                await super().shutdown(sockets)

        async with manager.run():
            await Server(config).serve([listener])


def _guarded(inner: ASGIApp, tokens: Tokens) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        may_write, may_read = (
            bool(token) and hmac.compare_digest(given.strip().encode(), token.encode())
            for token in (tokens.full, tokens.read_only)
        )
        answer = inner
        if scheme.lower() != "bearer" or not (may_write or may_read):
            answer = PlainTextResponse(
                "Send the server's token as a bearer token.", 401, {"WWW-Authenticate": "Bearer"}
            )
        elif scope["path"].rstrip("/") != PATH:
            answer = PlainTextResponse(f"The server is at {PATH}.", 404)
        await answer({**scope, MAY_WRITE: may_write}, receive, send)

    return guard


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
