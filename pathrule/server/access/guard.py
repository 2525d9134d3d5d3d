"""Lets an HTTP request through to the server if its bearer token allows what it asks."""

from __future__ import annotations

import json
from contextlib import suppress

from mcp.server.auth.handlers.metadata import ProtectedResourceMetadataHandler
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.provider import AccessToken
from mcp.server.transport_security import (
    RequestBodyLimitMiddleware,
    TransportSecurityMiddleware,
    TransportSecuritySettings,
)
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pathrule.server.access.issuer import PAUSE
from pathrule.server.access.oauth import OAuth
from pathrule.server.access.scopes import READ, SCOPES, WRITE
from pathrule.server.access.static import StaticTokens
from pathrule.server.toolbox import TOOLS

PATH = "/mcp"
MAX_BODY_BYTES = 4 * 2**20

_METADATA = "/.well-known/oauth-protected-resource"
"""Clients add the audience's path to this, which behind a proxy need not be ours."""
_WRITING_TOOLS = [name for name, tool in TOOLS.items() if not tool.effect.read_only_hint]


class Guard:
    """An ASGI application round the server's own. It is also the SDK's `TokenVerifier`."""

    def __init__(
        self, server: ASGIApp, static: StaticTokens, oauth: OAuth | None, security: TransportSecuritySettings
    ) -> None:
        self._server, self._static, self._oauth = server, static, oauth
        self._security = TransportSecurityMiddleware(security)
        self._for_bearers = AuthenticationMiddleware(
            self._requiring(READ, self._route), BearerAuthBackend(self), _issuer_unavailable
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = self._for_bearers
        if self._oauth and scope["path"].startswith(_METADATA):
            answer = await self._metadata(self._oauth, Request(scope))
        await answer(scope, receive, send)

    async def verify_token(self, token: str) -> AccessToken | None:
        token = token.strip()
        return self._static.access(token) or (await self._oauth.access(token) if self._oauth else None)

    async def _metadata(self, oauth: OAuth, request: Request) -> Response:
        refusal = await self._security.validate_request(request)
        return refusal or await ProtectedResourceMetadataHandler(await oauth.metadata()).handle(request)

    def _requiring(self, needed: str, inner: ASGIApp) -> ASGIApp:
        if not self._oauth:
            return RequireAuthMiddleware(inner, [needed])
        # Clients ask for both scopes at once, since one that may only read is shown no tool that writes.
        return RequireAuthMiddleware(inner, [needed], self._oauth.metadata_url, scopes_supported=SCOPES)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        access: AccessToken = scope["user"].access_token
        answer = self._server
        if scope["path"].rstrip("/") != PATH:
            answer = PlainTextResponse(f"The server is at {PATH}.", 404)
        elif access.claims and WRITE not in access.scopes:
            answer = RequestBodyLimitMiddleware(self._challenge_writes, MAX_BODY_BYTES)
        await answer(scope, receive, send)

    async def _challenge_writes(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer a reader's write with 403, on which an OAuth client asks its user for the wider scope.

        The server would refuse the write too, but as a tool's error.
        """
        with suppress(ClientDisconnect):
            body = await Request(scope, receive).body()
            unread: list[Message] = [{"type": "http.request", "body": body}]

            async def receive_again() -> Message:
                return unread.pop() if unread else await receive()

            answer = self._requiring(WRITE, self._server) if _writes(body) else self._server
            await answer(scope, receive_again, send)


def _writes(body: bytes) -> bool:
    """Whether a request calls a tool that writes. No prompt or resource does."""
    with suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"method": "tools/call", "params": {"name": name}}:
                return name in _WRITING_TOOLS
    return False


def _issuer_unavailable(connection: HTTPConnection, error: Exception) -> Response:
    """The answer when a token cannot be checked. A 401 would have clients throw a good token away."""
    body = {"error": "temporarily_unavailable", "error_description": str(error)}
    return JSONResponse(body, 503, {"Retry-After": str(PAUSE)})
